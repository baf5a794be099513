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
        var shared = [UInt8](repeating: 0, count: crypto_scalarmult_bytes())
        return other.exchangeForm.flatMap { crypto_scalarmult(&shared, exchangeForm, $0) == 0 ? shared : nil }
    }

    func unseal(_ sealed: [UInt8]) -> [UInt8]? {
        guard sealed.count > crypto_box_sealbytes(), let visible = publicKey.exchangeForm else { return nil }
        var message = [UInt8](repeating: 0, count: sealed.count - crypto_box_sealbytes())
        return crypto_box_seal_open(&message, sealed, UInt64(sealed.count), visible, exchangeForm) == 0 ? message : nil
    }

    private var exchangeForm: [UInt8] {
        var converted = [UInt8](repeating: 0, count: crypto_scalarmult_bytes())
        crypto_sign_ed25519_sk_to_curve25519(&converted, secret)
        return converted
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
        PeerID(UUID128(version: 8, from: hash("nigh id v1", bytes)))
    }

    /// The Montgomery form; nil if it is no valid point.
    var exchangeForm: [UInt8]? {
        var converted = [UInt8](repeating: 0, count: crypto_scalarmult_bytes())
        return bytes.count == Self.size && crypto_sign_ed25519_pk_to_curve25519(&converted, bytes) == 0
            ? converted : nil
    }

    /// An anonymous box that only this key's holder can open.
    func seal(_ message: [UInt8]) -> [UInt8]? {
        var sealed = [UInt8](repeating: 0, count: message.count + crypto_box_sealbytes())
        return exchangeForm.flatMap { crypto_box_seal(&sealed, message, UInt64(message.count), $0) == 0 ? sealed : nil }
    }

    func hasSigned(_ message: [UInt8], as signature: [UInt8]) -> Bool {
        isSodiumReady && bytes.count == Self.size && signature.count == Self.signatureSize
            && crypto_sign_verify_detached(signature, message, UInt64(message.count), bytes) == 0
    }
}

extension NodeKey {
    /// Stands for `text` where that must not be stored or shown. Only this key's holder can tell what it stands for.
    public func alias(of text: String) -> String { hash("nigh alias v1", Array(text.utf8), key: seed).base64(.url) }
}
