import Presence

/// The answering side of handshakes with whoever connects.
public struct Answerer {
    /// It is malformed, or answers no challenge.
    public struct BadGreeting: Error {}

    private enum Session {
        case challenged([UInt8])
        case greeted(statement: [UInt8])
    }

    /// More than any controller has links.
    private static let capacity = 32

    private var sessions: [(address: Address, session: Session)] = []

    public init() {}

    public mutating func challenge(for address: Address) -> [UInt8] {
        let challenge = Handshake.makeNonce()
        store(.challenged(challenge), for: address)
        return challenge
    }

    /// Returns the dialler's claim, if it made one. Each challenge is good for one greeting.
    public mutating func accept(
        _ greeting: [UInt8], from address: Address, as credentials: Credentials, at ownAddress: Address
    )
        throws(BadGreeting) -> Claim?
    {
        guard case .challenged(let challenge) = session(of: address),
            let (handshake, claim) = Handshake.accept(greeting, to: challenge, from: address)
        else { throw BadGreeting() }
        store(.greeted(statement: handshake.statement(of: credentials, as: .answerer, at: ownAddress)), for: address)
        return claim
    }

    public func statement(for address: Address) -> [UInt8]? {
        if case .greeted(let statement) = session(of: address) { statement } else { nil }
    }

    private func session(of address: Address) -> Session? { sessions.first { $0.address == address }?.session }

    private mutating func store(_ session: Session, for address: Address) {
        sessions = sessions.filter { $0.address != address }.suffix(Self.capacity - 1) + [(address, session)]
    }
}
