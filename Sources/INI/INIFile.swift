import CIni
import Glibc

public struct INIError: Error, Equatable, CustomStringConvertible {
    public let description: String

    public init(file: String, line: Int? = nil, _ cause: String) {
        description = "\(file)\(line.map { ":\($0)" } ?? ""): \(cause)"
    }
}

/// The `key = value` lines of a file, in order.
public struct INIFile {
    public struct Entry {
        public let section: String
        public let key: String
        public let value: String
        public let file: String
        public let line: Int

        public func error(_ cause: String) -> INIError { INIError(file: file, line: line, cause) }
    }

    /// libinih's default buffer, less the newline and the terminator.
    public static let lineLimit = 197
    /// libinih silently cuts a heading after one byte more than this.
    static let headingLimit = 48

    public let entries: [Entry]

    public init(text: String, name: String) throws(INIError) {
        let parser = Parser(text: text, name: name)
        if let long = parser.lines.firstIndex(where: { $0.count > Self.lineLimit || $0.contains(0) }) {
            throw INIError(
                file: name, line: long + 1, "expected a line of UTF-8 text, of at most \(Self.lineLimit) bytes")
        }
        let failedLine = parser.parse()
        guard failedLine == 0 else {
            throw INIError(file: name, line: failedLine, "expected [Section], Key=value or a # comment")
        }
        entries = parser.entries
    }
}

private final class Parser {
    let name: String
    let lines: [ArraySlice<UInt8>]
    var entries: [INIFile.Entry] = []
    private var linesRead = 0

    init(text: String, name: String) {
        self.name = name
        // libinih would take an indented line as more of the value above it, and would cut a long comment in two.
        lines = text.split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
            .map { ArraySlice($0.utf8) }
            .map { $0.drop(while: " \t".utf8.contains) }
            .map { $0.first.map("#;".utf8.contains) == true ? [] : $0 }
    }

    func parse() -> Int {
        let context = Unmanaged.passUnretained(self).toOpaque()
        let result = ini_parse_stream(
            { buffer, capacity, context in Parser.from(context).copyNextLine(to: buffer!, capacity: Int(capacity)) },
            context,
            { context, section, key, value in
                Parser.from(context).add(String(cString: section!), String(cString: key!), String(cString: value!))
                return 1
            }, context)
        return Int(result)
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> Parser {
        Unmanaged<Parser>.fromOpaque(context!).takeUnretainedValue()
    }

    private func copyNextLine(to buffer: UnsafeMutablePointer<CChar>, capacity: Int) -> UnsafeMutablePointer<CChar>? {
        guard linesRead < lines.count else { return nil }
        let line = Array(lines[linesRead].prefix(capacity - 2)) + [UInt8(ascii: "\n"), 0]
        linesRead += 1
        memcpy(buffer, line, line.count)
        return buffer
    }

    private func add(_ section: String, _ key: String, _ value: String) {
        entries.append(INIFile.Entry(section: section, key: key, value: value, file: name, line: linesRead))
    }
}
