import INI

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

extension [(String, String?)] {
    var thoseWithValues: [(key: String, value: String)] { compactMap { key, value in value.map { (key, $0) } } }
}
