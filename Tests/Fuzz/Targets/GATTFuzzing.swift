import Identity
import Presence

/// The input is taken as an ID, as a proof and as a greeting.
enum GATTFuzzing {
    private static let credentials = Credentials(key: NodeKey(seed: Array(0..<32))!, name: "desk")
    private static let address = Address(number: 1, isRandom: false)
    private static let challenge = [UInt8](0..<16)
    private static let handshake = Handshake(challenge: challenge, diallerNonce: challenge)!

    static let seeds = [
        Array(credentials.id.text.utf8), handshake.statement(of: credentials, as: .answerer, at: address),
        handshake.greeting(with: handshake.statement(of: credentials, as: .dialler, at: address)),
    ]

    static func run(_ input: [UInt8]) -> Bool {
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
