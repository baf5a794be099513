import INI
import Identity
import Linux

/// Marks of the machine that the key belongs to, so that a copy of the disk does not become a copy of the node.
package struct StoredMachine: StoredFormat, Equatable {
    package static let fileName = "machine"

    /// By their sources. Each is hashed, since none of them is meant to be shown.
    private var marks: [String: String] = [:]

    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        for entry in entries { marks[try entry.key(among: ["ID", "System", "Hardware"])] = try entry.base64Text() }
    }

    /// Only root may read the firmware's UUID, so the unit hands it over as a credential.
    init(holding key: NodeKey) {
        marks["ID"] = key.id.text
        let paths = [
            "System": "/etc/machine-id",
            "Hardware": ThisProcess.environment("CREDENTIALS_DIRECTORY").map { $0 + "/product-uuid" },
        ]
        for case (let source, let path?) in paths {
            let digits = ((try? Files.read(path)) ?? "").lowercased().filter(\.isHexDigit)
            marks[source] = digits.count == 32 ? key.alias(of: digits) : nil
        }
    }

    package var entries: [(key: String, value: String)] { marks.sorted { $0.key < $1.key }.map { ($0, $1.base64) } }

    /// A mark that only one of them has says nothing, and nor do those of another key, such as one put back by hand.
    func contradicts(_ other: StoredMachine) -> Bool {
        marks["ID"] == other.marks["ID"] && marks.contains { other.marks[$0] ?? $1 != $1 }
    }
}
