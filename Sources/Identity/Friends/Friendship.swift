import Presence

/// The key that two friends share, and the tokens that come of it. docs/protocol.md gives the construction.
public struct Friendship: Sendable {
    public let id: PeerID

    private let pairKey: [UInt8]
    private let ours: PublicKey
    private let theirs: PublicKey

    /// Nil for our own key, or one that is no valid point.
    public init?(of ownKey: NodeKey, with invitation: Invitation) {
        guard invitation.key != ownKey.publicKey, let secret = ownKey.sharedSecret(with: invitation.key) else {
            return nil
        }
        (id, ours, theirs) = (invitation.id, ownKey.publicKey, invitation.key)
        let keys = [ours.bytes, theirs.bytes].sorted { $0.lexicographicallyPrecedes($1) }
        pairKey = hash("nigh pair v1", secret + keys.joined(), size: 32)
    }

    public func ourToken(in slot: Slot) -> Token {
        slot.token(key: pairKey, context: "nigh token v1", subject: ours.bytes)
    }
    public func theirToken(in slot: Slot) -> Token {
        slot.token(key: pairKey, context: "nigh token v1", subject: theirs.bytes)
    }
}

/// A minute of the wall clock. A set of tokens is made for one, and then sent for about ten.
public struct Slot: Equatable, Sendable {
    static let length: Seconds = 60
    static let lifetime: ClosedRange<Seconds> = 540...660
    /// A node that needs fresh tokens within a minute borrows this many slots from the future.
    static let lead: Int64 = 4
    /// How many minutes apart two friends' clocks may be.
    static let skew: Int64 = 5

    public let number: Int64

    public init(number: Int64) { self.number = number }

    public init(at wallTime: Seconds) { number = Int64(exactly: (wallTime / Self.length).rounded(.down)) ?? 0 }

    var start: Seconds { Seconds(number) * Self.length }

    /// Those that a friend's tokens may be from just now.
    var accepted: [Slot] {
        let oldest = number - Int64(Self.lifetime.upperBound / Self.length) - Self.skew
        return (oldest...number + Self.lead + Self.skew).map(Slot.init(number:))
    }

    func token(key: [UInt8], context: String, subject: [UInt8]) -> Token {
        Token(bigEndian: hash(context, subject + number.bigEndianBytes(8), key: key).prefix(TokenPage.tokenSize))
    }
}
