/// Who a device said it was, over a link.
public struct Claim: Equatable, Sendable {
    public let id: PeerID
    public let name: String?
    /// It proved the ID, from the address that the link was with.
    public let isVerified: Bool

    public init(id: PeerID, name: String? = nil, isVerified: Bool = false) {
        self.id = id
        self.name = name
        self.isVerified = isVerified
    }
}

public enum DialOutcome: Equatable, Sendable {
    case identified(Claim)
    /// It answered, but gave no usable ID.
    case refused
    /// The link failed, or the answer never came.
    case unreachable
}
