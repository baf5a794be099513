import INI
import Identity
import Linux

package struct StoredIdentity: StoredFormat {
    package static let fileName = "identity"

    let key: NodeKey

    package init() { key = NodeKey() }

    /// The ID is stored beside the seed as a check on it. No message quotes the seed.
    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        guard entries.map(\.key) == ["ID", "Seed"], let key = [UInt8](base64: entries[1].value).flatMap(NodeKey.init),
            key.id.text == entries[0].value
        else { throw INIError(file: file, "the key in it is damaged") }
        self.key = key
    }

    package var entries: [(key: String, value: String)] { [("ID", key.id.text), ("Seed", key.seed.base64())] }
}

extension Storage {
    func loadOrMakeKey() throws -> NodeKey {
        if let stored = try load(StoredIdentity.self) { return stored.key }
        let made = StoredIdentity()
        try Files.replace(path(of: StoredIdentity.fileName), with: made.text)
        return made.key
    }
}
