import Identity
import Presence

/// The input is taken as an ID, as a proof, as a greeting, as a meeting's card and as an invitation.
enum GATTFuzzing {
    private static let key = NodeKey(seed: Array(0..<32))!
    private static let credentials = Credentials(key: key, name: "desk")
    private static let address = Address(number: 1, isRandom: false)
    private static let challenge = [UInt8](0..<16)
    private static let handshake = Handshake(challenge: challenge, diallerNonce: challenge)!

    private static let invitation = Invitation(of: key, name: "desk")

    static let seeds = [
        Array(invitation.text.utf8),
        Array(credentials.id.text.utf8), handshake.statement(of: credentials, as: .answerer, at: address),
        handshake.greeting(with: handshake.statement(of: credentials, as: .dialler, at: address)),
    ]

    static func run(_ input: [UInt8]) -> Bool {
        var (answerer, dialler) = (
            Meeting(showing: invitation, nonce: challenge), Meeting(showing: invitation, nonce: challenge)
        )
        _ = (
            answerer.accept(card: input), dialler.card(answering: Array(input.prefix(32))), dialler.outcome(from: input)
        )
        let invitations = [
            answerer.answer()?.outcome?.invitation, Invitation(text: String(decoding: input, as: UTF8.self)),
        ]
        for case let invitation? in invitations { precondition(Invitation(text: invitation.text) == invitation) }
        let claims = [
            PeerID(bytes: input).map { Claim(id: $0) }, handshake.claim(in: input, by: .answerer, at: address),
            Handshake.accept(input, to: challenge, from: address)?.1,
        ].compactMap(\.self)
        for claim in claims {
            precondition(!claim.isVerified || seeds.contains(input))
            for text in [claim.id.text, claim.name ?? ""] {
                precondition(text.utf8.count <= Limits.textBytes && !text.utf8.contains(0))
                precondition(!text.printable.unicodeScalars.contains { $0.properties.generalCategory == .control })
            }
            _ = IdentityFrame(id: claim.id)
        }
        return !claims.isEmpty
    }
}
