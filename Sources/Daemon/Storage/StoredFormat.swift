import INI
import Linux
import Nigh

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

    func path(of name: String) -> String { "\(folder)/\(name)" }

    /// Nil if it was never stored.
    func load<Stored: StoredFormat>(_: Stored.Type) throws -> Stored? {
        try load(Stored.fileName, by: Stored.init(text:file:))
    }

    func load<Stored>(_ name: String, by parse: (_ text: String, _ file: String) throws(INIError) -> Stored) throws
        -> Stored?
    {
        guard let text = try Files.readIfPresent(path(of: name)) else { return nil }
        do { return try parse(text, path(of: name)) } catch { throw Damage(cause: error) }
    }

    func save<Stored: StoredFormat>(_ stored: Stored) throws(SystemError) {
        try Files.replace(path(of: Stored.fileName), with: stored.text)
    }

    /// Saves a change that a client asked for, and that is already in force.
    func store(_ stored: some StoredFormat) throws(NighError) {
        do { try save(stored) } catch { throw NighError(notStored: error) }
    }
}

extension NighError {
    init(notStored cause: SystemError) {
        self.init(.notStored, "The change is in force, but will be lost when nighd restarts: \(cause).")
    }
}
