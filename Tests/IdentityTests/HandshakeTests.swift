import Identity
import Presence
import Testing

@Suite struct HandshakeTests {
    let credentials = Credentials(key: NodeKey(seed: Array(0..<32))!, name: "desk")
    let here = Address(number: 0x00AA_0000_0001, isRandom: false)
    let there = Address(number: 2, isRandom: false)
    let handshake = Handshake(challenge: Array(0..<16), diallerNonce: Array(16..<32))!

    var statement: [UInt8] { handshake.statement(of: credentials, as: .answerer, at: here) }

    /// The values in docs/protocol.md, which were worked out with other libraries.
    @Test func theIDAndTheProofMatchTheTestVector() {
        #expect(credentials.id.text == "AEA9923B-3CCD-8752-AECA-DE28621C6141")
        #expect(
            statement.suffix(64).map(\.hex).joined()
                == "7EA6B8784E97D224B21E643A5DC53ED01406203A3CA2BAE5879CDFD0664CEF87"
                + "B4F915FC398A3D2403390C5AC422F6F95274FD628B2FE76A15975A801E4EBC0B")
    }

    @Test func aProofHoldsOnlyForItsRoleAddressAndNonces() {
        #expect(
            handshake.claim(in: statement, by: .answerer, at: here)
                == Claim(id: credentials.id, name: "desk", isVerified: true))
        #expect(handshake.claim(in: statement, by: .dialler, at: here)?.isVerified == false)
        #expect(handshake.claim(in: statement, by: .answerer, at: there)?.isVerified == false)
        #expect(Handshake(challenge: Array(0..<16))!.claim(in: statement, by: .answerer, at: here)?.isVerified == false)
    }

    @Test func noChangedOrMissingByteGoesUnnoticed() {
        for index in statement.indices {
            var changed = statement
            changed[index] ^= 1
            #expect(handshake.claim(in: changed, by: .answerer, at: here)?.isVerified != true)
            #expect(handshake.claim(in: Array(statement[..<index]), by: .answerer, at: here)?.isVerified != true)
        }
    }

    @Test func anOverriddenIDIsNeverVerified() {
        let other = Credentials(key: NodeKey(), override: credentials.id)
        let statement = handshake.statement(of: other, as: .answerer, at: here)
        #expect(handshake.claim(in: statement, by: .answerer, at: here) == Claim(id: credentials.id))
    }

    @Test func aChallengeIsGoodForOneGreetingFromOneAddress() throws {
        var answerer = Answerer()
        let dialler = Handshake(challenge: answerer.challenge(for: there))!
        let greeting = dialler.greeting(with: dialler.statement(of: credentials, as: .dialler, at: there))
        #expect(throws: Answerer.BadGreeting.self) {
            try answerer.accept(greeting, from: here, as: credentials, at: here)
        }
        #expect(try answerer.accept(greeting, from: there, as: credentials, at: here)?.isVerified == true)
        #expect(throws: Answerer.BadGreeting.self) {
            try answerer.accept(greeting, from: there, as: credentials, at: here)
        }
    }
}
