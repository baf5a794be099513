import CSV

/// Reads a file's numbers, with a decimal point or a decimal comma.
struct NumberReader {
    /// A file that uses both marks has thousands separators, and "1,234" could then be either.
    private var decimalMark: Character?

    /// Nil for an empty cell.
    mutating func read(_ text: String, column: String, line: Int) throws(CSVError) -> Double? {
        let cell = text.drop(while: \.isWhitespace).dropLast(text.reversed().prefix(while: \.isWhitespace).count)
        guard !cell.isEmpty else { return nil }

        let plain = String(cell.map { $0 == "," ? "." : $0 == "\u{2212}" ? "-" : $0 })
        guard plain.utf8.allSatisfy("0123456789.+-eE".utf8.contains), let value = Double(plain), value.isFinite else {
            throw CSVError(line: line, cause: "\(column) is \(quoted(text)), which is not a plain number")
        }
        if let mark = cell.first(where: { $0 == "." || $0 == "," }) {
            guard mark == decimalMark ?? mark else {
                throw CSVError(
                    line: line,
                    cause: "\(column) is \(quoted(text)), but earlier numbers have another decimal mark; "
                        + "use one mark, and no thousands separators")
            }
            decimalMark = mark
        }
        return value
    }
}

/// A cell made short and safe for a terminal.
func quoted(_ cell: String) -> String {
    let shown = 40
    return
        (String(String.UnicodeScalarView(cell.unicodeScalars.prefix(shown)))
        + (cell.unicodeScalars.count > shown ? "..." : "")).debugDescription
}
