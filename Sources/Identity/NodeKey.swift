import CSodium
import Presence

/// A node's Ed25519 key. Nothing outside this module can make it sign.
public struct NodeKey: Sendable {
    public let seed: [UInt8]
    let publicKey: PublicKey
    private let secret: [UInt8]

    public init() { self.init(checkedSeed: .secureRandom(count: crypto_sign_seedbytes())) }

    public init?(seed: [UInt8]) {
        guard seed.count == crypto_sign_seedbytes(), isSodiumReady else { return nil }
        self.init(checkedSeed: seed)
    }

    private init(checkedSeed: [UInt8]) {
        var visible = [UInt8](repeating: 0, count: PublicKey.size)
        var hidden = [UInt8](repeating: 0, count: crypto_sign_secretkeybytes())
        crypto_sign_seed_keypair(&visible, &hidden, checkedSeed)
        (seed, publicKey, secret) = (checkedSeed, PublicKey(bytes: visible), hidden)
    }

    public var id: PeerID { publicKey.id }

    /// X25519, on both keys' Montgomery forms.
    func sharedSecret(with other: PublicKey) -> [UInt8]? {
        let empty = [UInt8](repeating: 0, count: crypto_scalarmult_bytes())
        var (ours, theirs, shared) = (empty, empty, empty)
        let isValid =
            crypto_sign_ed25519_sk_to_curve25519(&ours, secret) == 0
            && crypto_sign_ed25519_pk_to_curve25519(&theirs, other.bytes) == 0
        return isValid && crypto_scalarmult(&shared, ours, theirs) == 0 ? shared : nil
    }

    func sign(_ message: [UInt8]) -> [UInt8] {
        var signature = [UInt8](repeating: 0, count: PublicKey.signatureSize)
        crypto_sign_detached(&signature, nil, message, UInt64(message.count), secret)
        return signature
    }
}

struct PublicKey: Equatable, Sendable {
    static let size = crypto_sign_publickeybytes()
    static let signatureSize = crypto_sign_bytes()

    let bytes: [UInt8]

    /// A version 8 UUID made of the key's hash.
    var id: PeerID {
        var hash = hash("nigh id v1", bytes)
        hash[6] = hash[6] & 0x0F | 0x80
        hash[8] = hash[8] & 0x3F | 0x80
        return PeerID(UUID128(bytes: hash)!)
    }

    func hasSigned(_ message: [UInt8], as signature: [UInt8]) -> Bool {
        isSodiumReady && bytes.count == Self.size && signature.count == Self.signatureSize
            && crypto_sign_verify_detached(signature, message, UInt64(message.count), bytes) == 0
    }
}
