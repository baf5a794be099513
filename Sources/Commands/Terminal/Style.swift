import Linux

/// Colour and weight, for a terminal whose user has not turned them off.
enum Style: Int {
    case bold = 1
    case faint
    case red = 31
    case green, yellow, blue

    private static let isOn =
        Output.standard.isTerminal && ThisProcess.environment("NO_COLOR") == nil
        && ThisProcess.environment("TERM") != "dumb"

    func callAsFunction(_ text: String) -> String { Self.isOn ? "\u{1B}[\(rawValue)m\(text)\u{1B}[0m" : text }
}

extension StringProtocol {
    /// Its characters, less those that `Style` added.
    var unstyledCount: Int {
        let pieces = split(separator: "\u{1B}", omittingEmptySubsequences: false)
        return pieces[0].count + pieces.dropFirst().reduce(0) { $0 + $1.drop { $0 != "m" }.dropFirst().count }
    }
}

extension String {
    func padded(to width: Int) -> String { self + String(repeating: " ", count: max(width - count, 0)) }
    func rightAligned(in width: Int) -> String { String(repeating: " ", count: max(width - count, 0)) + self }
}
