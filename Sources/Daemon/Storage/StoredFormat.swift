import INI
import Linux

/// Something that the daemon keeps in a file of its own: INI text with a format version.
package protocol StoredFormat {
    static var fileName: String { get }

    init(entries: [INIFile.Entry], file: String) throws(INIError)
    var entries: [(key: String, value: String)] { get }
}

extension StoredFormat {
    static var version: String { "1" }

    package init(text: String, file: String) throws(INIError) {
        let entries = try INIFile(text: text, name: file).entries
        guard let first = entries.first, first.key == "Version" else {
            throw INIError(file: file, "it has no Version line")
        }
        guard first.value == Self.version else {
            throw first.error(
                "it is in format \(first.value.printable), and this nighd reads only format \(Self.version)")
        }
        guard entries.last?.key == "End" else { throw INIError(file: file, "it is cut short") }
        try self.init(entries: entries.dropFirst().dropLast(), file: file)
    }

    package var text: String {
        "[Nigh]\n" + ([("Version", Self.version)] + entries + [("End", "yes")]).map { "\($0)=\($1)\n" }.joined()
    }
}

struct Storage {
    struct Damage: Error, CustomStringConvertible {
        let cause: INIError

        var description: String {
            "Cannot use \(cause). The file is left as it is: restore it from a backup, or move it away to start afresh."
        }
    }

    let folder: String

    init(folder: String) throws(SystemError) {
        self.folder = folder
        try Files.makeDirectory(folder)
    }

    /// Nil if it was never stored.
    func load<Stored: StoredFormat>(_: Stored.Type) throws -> Stored? {
        let path = "\(folder)/\(Stored.fileName)"
        guard let text = try Files.readIfPresent(path) else { return nil }
        do { return try Stored(text: text, file: path) } catch { throw Damage(cause: error) }
    }

    func save<Stored: StoredFormat>(_ stored: Stored) throws(SystemError) {
        try Files.replace("\(folder)/\(Stored.fileName)", with: stored.text)
    }
}
