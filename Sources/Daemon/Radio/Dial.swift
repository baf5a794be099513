import BlueZ
import Identity
import Presence

/// What we say over one link that we opened: read the ID and, from a Nigh node, trade proofs. Releasing it hangs up.
final class Dial {
    private let link: any Link
    private let address: Address
    private let introduction: (credentials: Credentials, address: Address)?
    private let done: (DialOutcome) -> Void

    /// With no introduction, we say nothing of ourselves.
    init(
        over link: any Link, to address: Address, introducing introduction: (Credentials, Address)?,
        done: @escaping (DialOutcome) -> Void
    ) {
        (self.link, self.address, self.introduction, self.done) = (link, address, introduction, done)
    }

    func begin(isNode: Bool) {
        guard isNode else { return readID() }
        link.read(
            Scheme.challengeCharacteristic, completion: step { [unowned self] in greet(Handshake(challenge: $0)) })
    }

    private func greet(_ handshake: Handshake?) {
        guard let handshake else { return readID() }
        let statement = introduction.map { handshake.statement(of: $0.credentials, as: .dialler, at: $0.address) }
        let whole = handshake.greeting(with: statement ?? [])
        let greeting = whole.count <= link.largestWrite ? whole : handshake.greeting()
        link.write(
            greeting, to: Scheme.challengeCharacteristic, completion: step { [unowned self] _ in readProof(handshake) })
    }

    private func readProof(_ handshake: Handshake) {
        link.read(
            Scheme.proofCharacteristic,
            completion: step { [unowned self] statement in
                guard let claim = handshake.claim(in: statement, by: .answerer, at: address) else { return readID() }
                done(.identified(claim))
            })
    }

    /// A device that carries a tag but refuses the handshake is treated as any other peer.
    private func step(_ next: @escaping ([UInt8]) -> Void) -> Link.Completion {
        { [weak self] result in
            guard let self else { return }
            switch result {
            case .success(let value): next(value)
            case .failure(.refused): readID()
            case .failure(.lost): done(.unreachable)
            }
        }
    }

    private func readID() {
        link.read(Scheme.idCharacteristic) { [done] result in
            switch result {
            case .success(let value): done(PeerID(bytes: value).map { .identified(Claim(id: $0)) } ?? .refused)
            case .failure(.refused): done(.refused)
            case .failure(.lost): done(.unreachable)
            }
        }
    }
}
