/// Why a trace cannot be read.
public struct TraceError: Error, Equatable, CustomStringConvertible {
    let file: String
    let line: Int?
    let cause: String

    public var description: String { "\(file)\(line.map { ", line \($0)" } ?? ""): \(cause)" }
}
