import Nigh
import Presence
import Systemd

/// What the two ends of a channel have in common: its messages, and who waits to hear that they have gone.
class ChannelEnd {
    typealias Receipt = (NighError?) -> Void

    static let gone = NighError(.unreachable, "The channel is closed.")

    let client: String
    /// Returns false if the client cannot take it.
    var onMessage: ([UInt8]) -> Bool = { _ in false }
    var onEnd: () -> Void = {}
    private(set) var isClosing = false

    /// The bus lets a client wait for 128 replies.
    private static let backlogLimit = 16
    /// For the other side to take or answer one frame.
    private static let patience: Seconds = 10

    private let deadline: Timer
    private var pipe: ChannelPipe
    private var receipts: [Receipt] = []

    init(for client: String, frameSize: Int, on loop: EventLoop) {
        (self.client, pipe, deadline) = (client, ChannelPipe(frameSize: frameSize), Timer(on: loop))
    }

    var hasFrames: Bool { pipe.backlog > 0 }

    /// There is something new to send.
    func wake() {}

    func send(_ message: [UInt8], receipt: @escaping Receipt) throws(NighError) {
        guard message.count <= Limits.channelMessageBytes, receipts.count < Self.backlogLimit else {
            throw NighError(
                .limitExceeded,
                "A message has at most \(Limits.channelMessageBytes) bytes, and at most \(Self.backlogLimit) may wait.")
        }
        pipe.send(message)
        receipts.append(receipt)
        wake()
    }

    func close() {
        guard !exchange(&isClosing, with: true) else { return }
        pipe.close()
        wake()
    }

    func end() {
        isClosing = true
        for receipt in exchange(&receipts, with: []) { receipt(Self.gone) }
        exchange(&onEnd, with: {})()
    }

    func expectProgress(_ isExpected: Bool) {
        isExpected ? deadline.schedule(after: Self.patience) { [unowned self] in end() } : deadline.cancel()
    }

    func nextFrame() -> [UInt8]? { pipe.nextFrame() }

    func delivered(_ frame: [UInt8]) {
        if ChannelPipe.endsMessage(frame) && !receipts.isEmpty { receipts.removeFirst()(nil) }
        if ChannelPipe.closes(frame) { end() }
    }

    func receive(_ frame: [UInt8]) {
        switch pipe.receive(frame) {
        case .piece: break
        case .message(let message): if !isClosing && !onMessage(message) { close() }
        case .end: end()
        }
    }
}
