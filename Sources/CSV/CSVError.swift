/// Why a CSV file cannot be read. The caller adds the file's name.
public struct CSVError: Error, Equatable, Sendable {
    /// Nil when the fault is in the file as a whole.
    public let line: Int?
    public let cause: String

    public init(line: Int? = nil, cause: String) {
        self.line = line
        self.cause = cause
    }
}
