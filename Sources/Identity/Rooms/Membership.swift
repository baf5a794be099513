import Presence

/// A node's word that a key speaks for it in one room, under a name. That key lasts only as long as the program.
public struct Membership: Equatable, Sendable {
    public let id: PeerID
    public let name: String?
    public let room: String
    public let bytes: [UInt8]

    let seatKey: PublicKey

    /// Nil if the key or a text is malformed.
    public init?(of node: NodeKey, seatKey: [UInt8], room: String, name: String?) {
        guard seatKey.count == PublicKey.size, max(room.utf8.count, name?.utf8.count ?? 0) <= Limits.textBytes else {
            return nil
        }
        let body = seatKey + room.counted + (name ?? "").counted
        self.init(bytes: node.publicKey.bytes + node.sign(Self.transcript(body)) + body)
    }

    /// Nil unless its signature holds.
    public init?(bytes: [UInt8]) {
        var rest = bytes[...]
        guard let node = rest.pop(PublicKey.size).map(PublicKey.init),
            let signature = rest.pop(PublicKey.signatureSize),
            node.hasSigned(Self.transcript(Array(rest)), as: signature), let seatKey = rest.pop(PublicKey.size),
            let room = rest.popText(), let name = rest.popText(), rest.isEmpty
        else { return nil }
        (id, self.name, self.room) = (node.id, name.isEmpty ? nil : name, room)
        (self.bytes, self.seatKey) = (bytes, PublicKey(bytes: seatKey))
    }

    public var seatKeyBytes: [UInt8] { seatKey.bytes }

    /// Whether this member said that, in the room of this host.
    public func hasSaid(_ post: [UInt8], to host: Membership, as signature: [UInt8]) -> Bool {
        seatKey.hasSigned(host.transcript(ofPost: post), as: signature)
    }

    fileprivate func transcript(ofPost post: [UInt8]) -> [UInt8] { Array("nigh post v1\0".utf8) + seatKey.bytes + post }

    private static func transcript(_ body: [UInt8]) -> [UInt8] { Array("nigh member v1\0".utf8) + body }
}

/// The key with which a program speaks in a room.
public struct SeatKey: Sendable {
    let key = NodeKey()

    public init() {}

    public var publicBytes: [UInt8] { key.publicKey.bytes }

    public func sign(post: [UInt8], to host: Membership) -> [UInt8] { key.sign(host.transcript(ofPost: post)) }
}
