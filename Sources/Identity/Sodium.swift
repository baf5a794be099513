import CSodium
import Presence

/// libsodium must be started once before any other call.
let isSodiumReady = sodium_init() >= 0

/// BLAKE2b. Each use has its own context, so that no hash can stand in for another.
func hash(_ context: String, _ message: [UInt8], key: [UInt8] = [], size: Int = 16) -> [UInt8] {
    let input = Array(context.utf8) + [0] + message
    var digest = [UInt8](repeating: 0, count: size)
    crypto_generichash(&digest, size, input, UInt64(input.count), key, key.count)
    return digest
}

/// In a time that tells nothing of where they differ.
public func isSameSecret(_ one: String, _ other: String) -> Bool {
    let digests = [one, other].map { hash("nigh secret v1", Array($0.utf8), size: 32) }
    return sodium_memcmp(digests[0], digests[1], digests[0].count) == 0
}

extension UUID128 {
    public static func random() -> UUID128 { UUID128(version: 4, from: .secureRandom(count: 16)) }

    init(version: UInt8, from noise: [UInt8]) {
        var bytes = noise
        (bytes[6], bytes[8]) = (bytes[6] & 0x0F | version << 4, bytes[8] & 0x3F | 0x80)
        self.init(bytes: bytes)!
    }
}

public enum Base64Alphabet {
    case standard
    /// With no padding, and nothing that a shell or a URL would take for its own.
    case url

    fileprivate var variant: Int32 {
        self == .url ? sodium_base64_VARIANT_URLSAFE_NO_PADDING : sodium_base64_VARIANT_ORIGINAL
    }
}

extension [UInt8] {
    public static func secureRandom(count: Int) -> [UInt8] {
        precondition(isSodiumReady, "libsodium did not start")
        var bytes = [UInt8](repeating: 0, count: count)
        randombytes_buf(&bytes, count)
        return bytes
    }

    public init?(base64 text: String, alphabet: Base64Alphabet = .standard) {
        var bytes = [UInt8](repeating: 0, count: text.utf8.count + 1)
        var count = 0
        guard
            sodium_base642bin(
                &bytes, bytes.count, text, text.utf8.count, nil, &count, nil, alphabet.variant) == 0
        else { return nil }
        self = Array(bytes[..<count])
    }

    public func base64(_ alphabet: Base64Alphabet = .standard) -> String {
        var text = [CChar](repeating: 0, count: sodium_base64_encoded_len(count, alphabet.variant))
        sodium_bin2base64(&text, text.count, self, count, alphabet.variant)
        return String(decoding: text.dropLast().map { UInt8(bitPattern: $0) }, as: UTF8.self)
    }
}
