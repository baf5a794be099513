import Curses
import Presence

/// The line that is being typed, with the usual keys of a shell.
struct InputLine {
    private(set) var before = ""
    private var after = ""

    var isEmpty: Bool { before.isEmpty && after.isEmpty }
    var text: String { before + after }

    mutating func press(_ key: Key) {
        switch key {
        case .text(let character):
            if String(character) == String(character).printable && text.utf8.count < 8_000 { before.append(character) }
        case .backspace: _ = before.popLast()
        case .delete, .control("d"): after = String(after.dropFirst())
        case .left, .control("b"): if let moved = before.popLast() { after = String(moved) + after }
        case .right, .control("f"): if !after.isEmpty { before.append(after.removeFirst()) }
        case .home, .control("a"): (before, after) = ("", text)
        case .end, .control("e"): (before, after) = (text, "")
        case .control("u"): before = ""
        case .control("k"): after = ""
        case .control("w"):
            before = String(before.reversed().drop(while: \.isWhitespace).drop { !$0.isWhitespace }.reversed())
        case .control, .enter, .up, .down, .pageUp, .pageDown, .resize: break
        }
    }

    /// The part that fits, and the cursor's column in it.
    func view(width: Int) -> (text: String, cursor: Int) {
        let shown = String(String(before.reversed()).prefix(columns: max(width - 1, 0)).reversed())
        return (shown + after, shown.columns)
    }
}
