/// A specific UUID. Ours is a UUID, but the scheme lets a peer's be any text.
public struct PeerID: Hashable, Comparable, Sendable {
    public let text: String

    public init?(bytes: some Collection<UInt8>) {
        guard !bytes.isEmpty, let text = String(fromAir: bytes) else { return nil }
        self.text = text
    }

    public init?(_ text: String) { self.init(bytes: text.utf8) }

    public init(_ uuid: UUID128) { text = uuid.text }

    public static func < (lhs: Self, rhs: Self) -> Bool { lhs.text < rhs.text }

    /// 24 bits that hint at a change, and prove nothing. A name alters only the low byte.
    public func shortHash(name: String?) -> UInt32 {
        text.fnv1a & 0xFF_FFFF ^ (name.map { 1 + $0.fnv1a % 255 } ?? 0)
    }
}

extension String {
    public var fnv1a: UInt32 { utf8.reduce(0x811C_9DC5) { ($0 ^ UInt32($1)) &* 0x0100_0193 } }
}
