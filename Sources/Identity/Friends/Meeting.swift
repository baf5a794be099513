import Presence

/// One try at trading invitations face to face, after which both sides show the same six digits.
///
/// The answerer commits to its card before it sees the dialler's, and each side shows its card to one party only.
/// So whoever sits between them has one chance in a million of making the two codes agree.
public struct Meeting {
    public struct Outcome: Equatable, Sendable {
        public let invitation: Invitation
        public let code: String
    }

    private enum State {
        case open
        case answered(card: [UInt8])
        case dialled(commitment: [UInt8])
    }

    private static let commitmentSize = 32

    /// A nonce, then an invitation.
    private let card: [UInt8]
    private var state = State.open

    public init(showing invitation: Invitation, nonce: [UInt8] = Handshake.makeNonce()) {
        card = nonce + invitation.bytes
    }

    /// What a dialler reads: our commitment and, once it has written its card, ours. With that comes the outcome.
    public func answer() -> (value: [UInt8], outcome: Outcome?)? {
        switch state {
        case .open: (Self.commitment(to: card), nil)
        case .answered(let theirs): (Self.commitment(to: card) + card, Self.outcome(of: theirs, cards: [card, theirs]))
        case .dialled: nil
        }
    }

    /// Takes what a dialler writes. The same card may come again, after a lost link.
    public mutating func accept(card theirs: [UInt8]) -> Bool {
        if case .open = state, Self.outcome(of: theirs, cards: []) != nil { state = .answered(card: theirs) }
        guard case .answered(theirs) = state else { return false }
        return true
    }

    /// As the dialler: the card to write, given what was read.
    public mutating func card(answering value: [UInt8]) -> [UInt8]? {
        if case .open = state, value.count == Self.commitmentSize { state = .dialled(commitment: value) }
        guard case .dialled(let commitment) = state, value.starts(with: commitment) else { return nil }
        return card
    }

    /// As the dialler, from the second read.
    public func outcome(from value: [UInt8]) -> Outcome? {
        let theirs = Array(value.dropFirst(Self.commitmentSize))
        guard case .dialled(Self.commitment(to: theirs)) = state else { return nil }
        return Self.outcome(of: theirs, cards: [theirs, card])
    }

    private static func commitment(to card: [UInt8]) -> [UInt8] { hash("nigh card v1", card, size: commitmentSize) }

    /// `cards` has the answerer's first.
    private static func outcome(of theirs: [UInt8], cards: [[UInt8]]) -> Outcome? {
        let number = UInt64(bigEndian: hash("nigh code v1", cards.flatMap(commitment)).prefix(8)) % 1_000_000
        return Invitation(bytes: theirs.dropFirst(Handshake.nonceSize)).map {
            Outcome(invitation: $0, code: String(String(1_000_000 + number).dropFirst()))
        }
    }
}
