import Presence

/// What this node says of itself.
public struct Credentials: Sendable {
    public let id: PeerID
    public private(set) var name: String?
    public let key: NodeKey?

    /// An ID that overrides the key's own cannot be proved.
    public init(key: NodeKey, override: PeerID? = nil, name: String? = nil) {
        id = override ?? key.id
        self.name = name
        self.key = override == nil ? key : nil
    }

    public var canProve: Bool { key != nil }

    public func named(_ name: String?) -> Credentials {
        var copy = self
        copy.name = name
        return copy
    }
}

/// The exchange by which one link identifies both of its ends. docs/protocol.md gives the bytes.
public struct Handshake: Sendable {
    public enum Role: UInt8, Sendable {
        case dialler = 1
        case answerer
    }

    public static let nonceSize = 16
    private static let version: UInt8 = 1

    let challenge: [UInt8]
    let diallerNonce: [UInt8]

    public static func makeNonce() -> [UInt8] { .secureRandom(count: nonceSize) }

    /// The dialler's side, from the challenge that it read.
    public init?(challenge: [UInt8], diallerNonce: [UInt8] = makeNonce()) {
        guard challenge.count == Self.nonceSize, diallerNonce.count == Self.nonceSize else { return nil }
        self.challenge = challenge
        self.diallerNonce = diallerNonce
    }

    /// The answerer's side, from its challenge and what the dialler wrote. A hidden dialler makes no claim.
    public static func accept(_ greeting: [UInt8], to challenge: [UInt8], from address: Address) -> (Handshake, Claim?)?
    {
        guard greeting.first == version,
            let handshake = Handshake(challenge: challenge, diallerNonce: Array(greeting.dropFirst().prefix(nonceSize)))
        else { return nil }
        return (handshake, handshake.claim(in: Array(greeting.dropFirst(1 + nonceSize)), by: .dialler, at: address))
    }

    /// What the dialler writes. With no statement it fits the smallest MTU.
    public func greeting(with statement: [UInt8] = []) -> [UInt8] { [Self.version] + diallerNonce + statement }

    public func statement(of credentials: Credentials, as role: Role, at address: Address) -> [UInt8] {
        let texts = [credentials.id.text, credentials.name ?? ""].flatMap(\.counted)
        guard let key = credentials.key else { return texts }
        return texts + key.publicKey.bytes + key.sign(transcript(role, address, texts))
    }

    /// Nil if the statement is malformed. One whose proof does not hold is just an unverified claim.
    public func claim(in statement: [UInt8], by role: Role, at address: Address) -> Claim? {
        var rest = statement[...]
        guard let id = rest.popCounted().flatMap({ PeerID(bytes: $0) }), let nameBytes = rest.popCounted() else {
            return nil
        }
        let key = PublicKey(bytes: Array(rest.prefix(PublicKey.size)))
        let message = transcript(role, address, Array(statement[..<rest.startIndex]))
        let isVerified = key.hasSigned(message, as: Array(rest.dropFirst(PublicKey.size))) && key.id == id
        return Claim(id: id, name: nameBytes.isEmpty ? nil : String(fromAir: nameBytes), isVerified: isVerified)
    }

    /// The role stops a proof being reflected, the nonces a replay, and the address a relay from another address.
    private func transcript(_ role: Role, _ address: Address, _ texts: [UInt8]) -> [UInt8] {
        Array("nigh proof v1\0".utf8) + [role.rawValue] + challenge + diallerNonce + address.wireBytes + texts
    }
}
