import CCurses

/// Text as wide as a terminal shows it. A `Screen` must be open, since that sets the locale.
extension StringProtocol {
    public var columns: Int { reduce(0) { $0 + $1.columns } }

    public func prefix(columns limit: Int) -> SubSequence {
        var room = limit
        return prefix {
            room -= $0.columns
            return room >= 0
        }
    }

    /// Broken at spaces where it can be.
    public func wrapped(to width: Int) -> [String] {
        var (lines, rest) = ([String](), String(self)[...])
        while case let fitting = rest.prefix(columns: Swift.max(width, 2)), fitting.endIndex < rest.endIndex {
            let space = rest[...fitting.endIndex].dropFirst().lastIndex(of: " ")
            let end = space ?? Swift.max(fitting.endIndex, rest.index(after: rest.startIndex))
            lines.append(String(rest[..<end]))
            rest = rest[end...].dropFirst(space == nil ? 0 : 1)
        }
        return lines + [String(rest)]
    }
}

extension Character {
    /// A character that the C library does not know takes one.
    fileprivate var columns: Int { unicodeScalars.reduce(0) { $0 + Int(abs(wcwidth(wchar_t($1.value)))) } }
}
