/// One row of a CSV file.
public struct CSVRecord: Equatable, Sendable {
    /// The line on which the row starts, counted from 1.
    public let line: Int
    /// Without quotes, or the spaces around an unquoted field.
    public let fields: [String]
    /// Where it is in the file, without its line end.
    public let bytes: Range<Int>

    /// A cell that the row lacks is empty.
    public subscript(column: Int) -> String { column < fields.count ? fields[column] : "" }
}
