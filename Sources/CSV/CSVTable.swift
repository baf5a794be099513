import Glibc

/// A UTF-8 CSV file with a header, as people save them: any usual separator, a title above, names in any case.
public struct CSVTable {
    /// The header is looked for in this many records, which leaves room for any title.
    private static let longestPreamble = 100
    public static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

    /// The header, with its names in lower case and underscores between words.
    public let header: CSVRecord
    public private(set) var dialect = CSVDialect()

    private let parser: CSVParser

    /// Reads the file at `path`, or standard input for "-". The header is the first row with all of `columns`.
    public init(contentsOf path: String, columns: [String], megabytesAtMost: Int) throws(CSVError) {
        try self.init(bytes: Self.read(path, megabytesAtMost: megabytesAtMost), columns: columns)
    }

    public init(bytes: [UInt8], columns: [String]) throws(CSVError) {
        try self.init(bytes: bytes, withAnyOf: [columns])
    }

    /// The header is the first row with all the columns of one of these layouts.
    public init(bytes: [UInt8], withAnyOf layouts: [[String]]) throws(CSVError) {
        let text = bytes.dropFirst(bytes.starts(with: Self.byteOrderMark) ? Self.byteOrderMark.count : 0)
        for separator in ",;\t|".utf8 {
            let parser = CSVParser(text, separator: separator)
            for _ in 0..<Self.longestPreamble {
                // A failure may only mean that this is the wrong separator.
                guard let record = try? parser.next() else { break }
                let names = record.fields.map(Self.name)
                guard layouts.contains(where: { $0.allSatisfy(names.contains) }) else { continue }
                self.header = CSVRecord(line: record.line, fields: names, bytes: record.bytes)
                (dialect.separator, dialect.hasByteOrderMark) = (separator, text.startIndex > 0)
                dialect.lineEnd = bytes[record.bytes.upperBound...].starts(with: [13, 10]) ? "\r\n" : "\n"
                self.parser = parser
                return
            }
        }
        let wanted = layouts[0].joined(separator: " and ")
        throw CSVError(cause: text.isEmpty ? "it is empty" : "no header row names \(wanted); expected CSV in UTF-8")
    }

    /// Where the column called `name` is, if there is one.
    public func column(_ name: String) throws(CSVError) -> Int? {
        guard header.fields.firstIndex(of: name) == header.fields.lastIndex(of: name) else {
            throw CSVError(line: header.line, cause: "two columns are called \(name); remove or rename one")
        }
        return header.fields.firstIndex(of: name)
    }

    /// The first of these that there is.
    public func column(anyOf names: [String]) throws(CSVError) -> Int? {
        guard let name = names.first(where: header.fields.contains) else { return nil }
        return try column(name)
    }

    /// The next row below the header. Empty rows are passed over.
    public mutating func next() throws(CSVError) -> CSVRecord? { try parser.next() }

    /// "Time (s)" and "time_s" are the same name.
    public static func name(_ field: String) -> String {
        field.lowercased().split { !$0.isLetter && !$0.isNumber }.joined(separator: "_")
    }

    /// A file, or standard input for "-".
    public static func read(_ path: String, megabytesAtMost: Int) throws(CSVError) -> [UInt8] {
        let file = path == "-" ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)
        guard file >= 0 else { throw CSVError(cause: String(cString: strerror(errno))) }
        defer { close(file) }

        var bytes: [UInt8] = []
        var chunk = [UInt8](repeating: 0, count: 1 << 16)
        while bytes.count <= megabytesAtMost * 1_000_000 {
            let count = Glibc.read(file, &chunk, chunk.count)
            if count == 0 { return bytes }
            if count > 0 {
                bytes += chunk[..<count]
            } else if errno != EINTR {
                throw CSVError(cause: String(cString: strerror(errno)))
            }
        }
        throw CSVError(cause: "it is larger than the limit of \(megabytesAtMost) MB; split it")
    }
}
