import CCSV

/// How a file spells its rows.
public struct CSVDialect: Equatable, Sendable {
    public var separator = UInt8(ascii: ",")
    public var lineEnd = "\n"
    /// Excel needs it to take a file for UTF-8.
    public var hasByteOrderMark = false

    public init() {}

    /// With no line end.
    public func row(_ fields: [String]) -> String {
        fields.map(quotedIfNeeded).joined(separator: String(Unicode.Scalar(separator)))
    }

    /// A whole file, in which no cell is a formula to a spreadsheet.
    public func text(of rows: [[String]]) -> String {
        let inert = rows.map { $0.map { $0.utf8.first.map("=+-@\t\r".utf8.contains) == true ? "'" + $0 : $0 } }
        return (hasByteOrderMark ? "\u{FEFF}" : "") + inert.map { row($0) + lineEnd }.joined()
    }

    /// Any usual separator counts, since a spreadsheet may split at several.
    private func quotedIfNeeded(_ field: String) -> String {
        guard field.utf8.contains(where: ",;\t|\"\r\n".utf8.contains) || field.first == " " || field.last == " " else {
            return field
        }
        return String(unsafeUninitializedCapacity: 2 * field.utf8.count + 2) {
            csv_write($0.baseAddress, $0.count, field, field.utf8.count)
        }
    }
}
