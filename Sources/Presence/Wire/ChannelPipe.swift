/// One end of a channel: whole messages, cut to fit one characteristic. docs/protocol.md gives the bytes.
public struct ChannelPipe {
    public enum Arrival: Equatable {
        case piece
        case message([UInt8])
        /// The other end has closed it, or has broken the rules.
        case end
    }

    /// What the dialler writes first.
    public struct Opening: Equatable {
        public let topic: String
        /// The most that one read or write carries on this link.
        public let frameSize: Int

        public init(topic: String, frameSize: Int) { (self.topic, self.frameSize) = (topic, frameSize) }

        public init?(frame: [UInt8]) {
            guard frame.first == Kind.open.rawValue, frame.count > 3, let topic = String(fromAir: frame[3...]) else {
                return nil
            }
            self.init(topic: topic, frameSize: min(max(Int(UInt16(bigEndian: frame[1..<3])), 20), 512))
        }

        public var frame: [UInt8] { [Kind.open.rawValue] + frameSize.bigEndianBytes(2) + topic.utf8 }
    }

    private enum Kind: UInt8 {
        case open = 1
        case more, last, close
    }

    private static let moreWaitsBit: UInt8 = 0x80

    private let frameSize: Int
    /// Nil closes the channel.
    private var outgoing: [ArraySlice<UInt8>?] = []
    private var incoming: [UInt8] = []

    public init(frameSize: Int) { self.frameSize = frameSize }

    /// The messages that have not gone whole yet.
    public var backlog: Int { outgoing.count }

    public mutating func send(_ message: [UInt8]) { outgoing.append(message[...]) }

    /// After what has been sent.
    public mutating func close() { outgoing.append(nil) }

    /// Whether the sender of this frame has another ready.
    public static func promisesMore(_ frame: [UInt8]) -> Bool { (frame.first ?? 0) & moreWaitsBit != 0 }

    public static func endsMessage(_ frame: [UInt8]) -> Bool { kind(of: frame) == .last }

    public static func closes(_ frame: [UInt8]) -> Bool { kind(of: frame) == .close }

    public mutating func nextFrame() -> [UInt8]? {
        guard !outgoing.isEmpty else { return nil }
        guard let message = outgoing.removeFirst() else { return [Kind.close.rawValue] }
        let rest = message.dropFirst(frameSize - 1)
        if !rest.isEmpty { outgoing.insert(rest, at: 0) }
        let header = (rest.isEmpty ? Kind.last : .more).rawValue | (outgoing.isEmpty ? 0 : Self.moreWaitsBit)
        return [header] + message.prefix(frameSize - 1)
    }

    /// An empty frame is a read that found nothing waiting.
    public mutating func receive(_ frame: [UInt8]) -> Arrival {
        guard !frame.isEmpty else { return .piece }
        incoming += frame.dropFirst()
        guard incoming.count <= Limits.channelMessageBytes else { return .end }
        switch Self.kind(of: frame) {
        case .more: return .piece
        case .last: return .message(exchange(&incoming, with: []))
        case .open, .close, nil: return .end
        }
    }

    private static func kind(of frame: [UInt8]) -> Kind? { frame.first.flatMap { Kind(rawValue: $0 & ~moreWaitsBit) } }
}
