import CSodium

/// libsodium must be started once before any other call.
let isSodiumReady = sodium_init() >= 0

extension [UInt8] {
    public static func secureRandom(count: Int) -> [UInt8] {
        precondition(isSodiumReady, "libsodium did not start")
        var bytes = [UInt8](repeating: 0, count: count)
        randombytes_buf(&bytes, count)
        return bytes
    }

    public init?(base64 text: String) {
        var bytes = [UInt8](repeating: 0, count: text.utf8.count + 1)
        var count = 0
        guard
            sodium_base642bin(
                &bytes, bytes.count, text, text.utf8.count, nil, &count, nil, sodium_base64_VARIANT_ORIGINAL) == 0
        else { return nil }
        self = Array(bytes[..<count])
    }

    public var base64: String {
        var text = [CChar](repeating: 0, count: sodium_base64_encoded_len(count, sodium_base64_VARIANT_ORIGINAL))
        sodium_bin2base64(&text, text.count, self, count, sodium_base64_VARIANT_ORIGINAL)
        return String(decoding: text.dropLast().map { UInt8(bitPattern: $0) }, as: UTF8.self)
    }
}
