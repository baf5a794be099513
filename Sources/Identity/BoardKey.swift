import Presence

/// What a laptop tells a board of one day at one office. A later one replaces it.
public struct OfficeReport: Codable, Equatable, Sendable {
    public let office: String
    /// In the office's time zone, as YYYY-MM-DD.
    public let date: String
    public var counter: UInt64
    /// Seconds since 1970.
    public var firstHeard: Int64
    public var lastHeard: Int64
    public var isPresent: Bool

    /// Every report is padded to this, so that its size does not tell the office.
    private static let size = 25 + 2 + Limits.textBytes + 10

    public init(office: String, date: String, counter: UInt64, firstHeard: Int64, lastHeard: Int64, isPresent: Bool) {
        (self.office, self.date, self.counter) = (office, date, counter)
        (self.firstHeard, self.lastHeard, self.isPresent) = (firstHeard, lastHeard, isPresent)
    }

    fileprivate init?(bytes: ArraySlice<UInt8>) {
        guard bytes.count == Self.size else { return nil }
        let numbers = (0..<3).map { UInt64(bigEndian: bytes.dropFirst(8 * $0).prefix(8)) }
        var rest = bytes.dropFirst(25)
        guard let office = rest.popText(), let date = rest.popText() else { return nil }
        self.init(
            office: office, date: date, counter: numbers[0], firstHeard: Int64(bitPattern: numbers[1]),
            lastHeard: Int64(bitPattern: numbers[2]), isPresent: bytes.dropFirst(24).first == 1)
    }

    /// Nil if a text is too long.
    fileprivate var bytes: [UInt8]? {
        guard office.utf8.count <= Limits.textBytes, date.utf8.count <= 10 else { return nil }
        let numbers = counter.bigEndianBytes(8) + firstHeard.bigEndianBytes(8) + lastHeard.bigEndianBytes(8)
        let body = numbers + [isPresent ? 1 : 0] + office.counted + date.counted
        return body + repeatElement(0, count: Self.size - body.count)
    }
}

/// The public half of a board's key. Whoever has it can report to that board, and can read nothing.
public struct BoardAddress: Equatable, Sendable {
    fileprivate let key: PublicKey

    fileprivate init(key: PublicKey) { self.key = key }

    public init?(text: String) {
        guard let bytes = [UInt8](base64: text, alphabet: .url), bytes.count == PublicKey.size + 4 else { return nil }
        key = PublicKey(bytes: Array(bytes.prefix(PublicKey.size)))
        guard self.text == text, key.exchangeForm != nil else { return nil }
    }

    public var text: String { (key.bytes + hash("nigh board v1", key.bytes).prefix(4)).base64(.url) }

    /// Names the board on a broker, and does not give its key away.
    public var topic: String { hash("nigh board topic v1", key.bytes).base64(.url) }

    public func seal(_ report: OfficeReport, by sender: NodeKey) -> [UInt8]? {
        report.bytes.flatMap { key.seal(sender.publicKey.bytes + sender.sign(transcript($0)) + $0) }
    }

    fileprivate func transcript(_ body: [UInt8]) -> [UInt8] { Array("nigh report v1\0".utf8) + key.bytes + body }
}

public struct BoardKey: Sendable {
    private let key: NodeKey

    public init(_ key: NodeKey) { self.key = key }

    public var address: BoardAddress { BoardAddress(key: key.publicKey) }

    /// Nil unless it was sealed to this board, and signed for it by the node that it names.
    public func open(_ sealed: [UInt8]) -> (sender: PeerID, report: OfficeReport)? {
        guard var rest = key.unseal(sealed)?[...], let sender = rest.pop(PublicKey.size).map(PublicKey.init),
            let signature = rest.pop(PublicKey.signatureSize),
            sender.hasSigned(address.transcript(Array(rest)), as: signature)
        else { return nil }
        return OfficeReport(bytes: rest).map { (sender.id, $0) }
    }
}
