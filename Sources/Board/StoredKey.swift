import Identity
import JSON

struct StoredKey: StoredJSON, Equatable {
    static let currentVersion = 1

    private(set) var version = currentVersion
    private let seed: String

    init(_ key: NodeKey) { seed = key.seed.base64() }

    func key(in path: String) throws -> NodeKey {
        guard let key = [UInt8](base64: seed).flatMap(NodeKey.init) else {
            throw BoardError("The key in \(path) is damaged.")
        }
        return key
    }
}
