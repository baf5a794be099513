import CSodium
import Presence

/// The encryption between a host and one guest. Its keys come of nonces that travel only over the radio.
public struct RoomCipher: Sendable {
    /// The same at both ends. It names the pair on a broker.
    public let name: String

    private static let nonceSize = crypto_aead_xchacha20poly1305_ietf_npubbytes()
    private static let tagSize = crypto_aead_xchacha20poly1305_ietf_abytes()
    private static let serialSize = 8

    private let keys: (sending: [UInt8], receiving: [UInt8])
    private var serials: (sent: UInt64, received: UInt64) = (0, 0)

    /// Nil if the other key is no valid point.
    public init?(of own: SeatKey, with other: Membership, hostNonce: [UInt8], guestNonce: [UInt8], isHost: Bool) {
        guard let secret = own.key.sharedSecret(with: other.seatKey), hostNonce.count == Handshake.nonceSize,
            guestNonce.count == Handshake.nonceSize
        else { return nil }
        let seats = isHost ? own.publicBytes + other.seatKey.bytes : other.seatKey.bytes + own.publicBytes
        let material = secret + seats + hostNonce + guestNonce
        let down = hash("nigh room down v1", material, size: 32)
        let up = hash("nigh room up v1", material, size: 32)
        keys = isHost ? (down, up) : (up, down)
        name = hash("nigh room name v1", material).base64(.url)
    }

    public mutating func seal(_ message: [UInt8]) -> [UInt8] {
        serials.sent += 1
        let (plain, nonce) = (
            serials.sent.bigEndianBytes(Self.serialSize) + message, [UInt8].secureRandom(count: Self.nonceSize)
        )
        var sealed = [UInt8](repeating: 0, count: plain.count + Self.tagSize)
        crypto_aead_xchacha20poly1305_ietf_encrypt(
            &sealed, nil, plain, UInt64(plain.count), nil, 0, nil, nonce, keys.sending)
        return nonce + sealed
    }

    /// Nil for what is forged, or is no newer than the last that was opened.
    public mutating func open(_ packet: [UInt8]) -> [UInt8]? {
        var sealed = packet[...]
        guard let nonce = sealed.pop(Self.nonceSize), sealed.count >= Self.tagSize + Self.serialSize else { return nil }
        var plain = [UInt8](repeating: 0, count: sealed.count - Self.tagSize)
        guard
            crypto_aead_xchacha20poly1305_ietf_decrypt(
                &plain, nil, nil, Array(sealed), UInt64(sealed.count), nil, 0, nonce, keys.receiving) == 0,
            case let serial = UInt64(bigEndian: plain.prefix(Self.serialSize)), serial > serials.received
        else { return nil }
        serials.received = serial
        return Array(plain.dropFirst(Self.serialSize))
    }
}
