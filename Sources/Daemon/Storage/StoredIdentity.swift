import INI
import Identity
import Linux
import Systemd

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
        var (identity, machine) = (try load(StoredIdentity.self), try load(StoredMachine.self))
        if let copied = identity, machine?.contradicts(StoredMachine(holding: copied.key)) == true {
            // It is kept, since the disk may have moved for good, with its owner.
            let aside = path(of: "\(StoredIdentity.fileName).\(copied.key.id.text)")
            try Files.replace(aside, with: copied.text)
            Journal.log(
                .warning,
                "nighd: this disk comes from another machine, so this one gets a new ID. The old key is \(aside)")
            identity = nil
        }
        let key = try identity?.key ?? makeKey()
        if exchange(&machine, with: StoredMachine(holding: key)) != machine, let machine { try? store(machine) }
        return key
    }

    private func makeKey() throws -> NodeKey {
        let made = StoredIdentity()
        try Files.replace(path(of: StoredIdentity.fileName), with: made.text)
        return made.key
    }
}
