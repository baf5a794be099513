import Presence

/// A node's public key and claimed name. It holds no secret: two nodes are friends once each has the other's.
public struct Invitation: Equatable, Sendable {
    public private(set) var name: String?
    let key: PublicKey

    private static let prefix = "nigh1-"
    private static let checkSize = 4

    public init(of key: NodeKey, name: String?) { (self.key, self.name) = (key.publicKey, name) }

    /// White space is ignored, since mail programs break long lines.
    public init?(text: String) {
        let compact = text.filter { !$0.isWhitespace }
        guard compact.lowercased().hasPrefix(Self.prefix),
            let checked = [UInt8](base64: String(compact.dropFirst(Self.prefix.count)), alphabet: .url),
            checked.suffix(Self.checkSize) == Self.check(Array(checked.dropLast(Self.checkSize)))
        else { return nil }
        self.init(bytes: checked.dropLast(Self.checkSize))
    }

    init?(bytes: ArraySlice<UInt8>) {
        guard bytes.count >= PublicKey.size, let name = String(fromAir: bytes.dropFirst(PublicKey.size)) else {
            return nil
        }
        (key, self.name) = (PublicKey(bytes: Array(bytes.prefix(PublicKey.size))), name.isEmpty ? nil : name)
    }

    public var id: PeerID { key.id }
    public var text: String { Self.prefix + (bytes + Self.check(bytes)).base64(.url) }

    public func named(_ name: String?) -> Invitation {
        var copy = self
        copy.name = name
        return copy
    }

    var bytes: [UInt8] { key.bytes + (name ?? "").utf8 }

    private static func check(_ bytes: [UInt8]) -> ArraySlice<UInt8> {
        hash("nigh invitation v1", bytes).prefix(checkSize)
    }
}
