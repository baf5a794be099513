/// A Bluetooth LE device address.
public struct Address: Hashable, Sendable {
    private let bits: UInt64

    private static let randomFlag: UInt64 = 1 << 48

    public init(number: UInt64, isRandom: Bool) {
        bits = number & (Self.randomFlag - 1) | (isRandom ? Self.randomFlag : 0)
    }

    /// From the usual form, such as `00:AA:00:00:00:01`.
    public init?(_ text: some StringProtocol, isRandom: Bool) {
        let bytes = text.utf8.split(separator: UInt8(ascii: ":")).map {
            UInt8(String(decoding: $0, as: UTF8.self), radix: 16)
        }
        guard text.utf8.count == 17, bytes.count == 6, !bytes.contains(nil) else { return nil }
        self.init(number: bytes.reduce(0) { $0 << 8 | UInt64($1 ?? 0) }, isRandom: isRandom)
    }

    public var isRandom: Bool { bits & Self.randomFlag != 0 }
    /// The kind that a device changes every few minutes, and never uses again.
    public var isPrivate: Bool { isRandom && (bits >> 46) & 3 != 3 }
    /// Low byte first.
    public var wireBytes: [UInt8] { (0..<6).map { UInt8(truncatingIfNeeded: bits >> (8 * $0)) } }
    /// Not `description`, so that an address is never logged by accident.
    public var text: String { wireBytes.reversed().map(\.hex).joined(separator: ":") }
}
