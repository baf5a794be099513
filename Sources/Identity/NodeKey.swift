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

    func sign(_ message: [UInt8]) -> [UInt8] {
        var signature = [UInt8](repeating: 0, count: PublicKey.signatureSize)
        crypto_sign_detached(&signature, nil, message, UInt64(message.count), secret)
        return signature
    }
}

struct PublicKey: Sendable {
    static let size = crypto_sign_publickeybytes()
    static let signatureSize = crypto_sign_bytes()

    let bytes: [UInt8]

    /// A version 8 UUID made of the key's hash.
    var id: PeerID {
        let input = Array("nigh id v1\0".utf8) + bytes
        var hash = [UInt8](repeating: 0, count: 16)
        crypto_generichash(&hash, hash.count, input, UInt64(input.count), nil, 0)
        hash[6] = hash[6] & 0x0F | 0x80
        hash[8] = hash[8] & 0x3F | 0x80
        return PeerID(UUID128(bytes: hash)!)
    }

    func hasSigned(_ message: [UInt8], as signature: [UInt8]) -> Bool {
        isSodiumReady && bytes.count == Self.size && signature.count == Self.signatureSize
            && crypto_sign_verify_detached(signature, message, UInt64(message.count), bytes) == 0
    }
}
