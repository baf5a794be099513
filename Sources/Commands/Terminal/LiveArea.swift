import Linux

/// Lines that are redrawn in place. It changes no mode of the terminal for longer than one write, so Ctrl-C needs
/// no cleaning up after.
struct LiveArea {
    private let output: Output
    private var height = 0

    init(on output: Output) { self.output = output }

    mutating func show(_ lines: [String]) throws {
        let shown = lines.prefix(max(output.size.rows - 1, 1))
        let (up, wrapOff, wrapOn) = (height > 0 ? "\u{1B}[\(height)A" : "", "\u{1B}[?7l", "\u{1B}[?7h")
        let (eraseLine, eraseBelow) = ("\u{1B}[2K", "\u{1B}[J")
        // What does not fit piles up in the last column, where the closing space then hides it.
        try output.write("\r" + up + wrapOff + shown.map { eraseLine + $0 + " \n" }.joined() + wrapOn + eraseBelow)
        height = shown.count
    }
}
