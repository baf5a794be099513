import Linux

/// Lines that are redrawn in place. It changes no mode of the terminal for longer than one write, so Ctrl-C needs
/// no cleaning up after.
struct LiveArea {
    private let output: Output
    private var height = 0
    private var width = 0

    init(on output: Output) { self.output = output }

    mutating func show(_ lines: [String]) throws {
        let size = output.size
        let shown = lines.prefix(max(size.rows - 1, 1))
        // A terminal that is made narrower folds the old lines, so that their number is no longer known.
        let wasNarrowed = exchange(&width, with: size.columns) > size.columns
        let up = wasNarrowed ? "\u{1B}[H" : height > 0 ? "\u{1B}[\(height)A" : ""
        let (wrapOff, wrapOn) = ("\u{1B}[?7l", "\u{1B}[?7h")
        let (eraseLine, eraseBelow) = ("\u{1B}[2K", "\u{1B}[J")
        // What does not fit piles up in the last column, where the closing space then hides it.
        try output.write("\r" + up + wrapOff + shown.map { eraseLine + $0 + " \n" }.joined() + wrapOn + eraseBelow)
        height = shown.count
    }
}
