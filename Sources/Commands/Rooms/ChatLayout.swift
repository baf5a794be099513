import Chat
import Curses
import Linux
import Nigh
import Presence

/// What is on a chat's screen, and where.
struct ChatLayout {
    struct Line {
        let time: Seconds
        /// Nil for a remark.
        var sender: String?
        let text: String
        let ink: Ink
    }

    private static let scrollback = 5_000
    private static let sidebarWidth = 32

    var heading = ""
    var members: [(title: String, member: Participant)] = []
    var status = Span("")
    var input = InputLine()
    /// How many of the latest lines are scrolled out of sight.
    private(set) var hidden = 0

    private var lines: [Line] = []

    /// A reader who has scrolled back stays where they are.
    mutating func add(_ line: Line) {
        lines = lines.suffix(Self.scrollback - 1) + [line]
        if hidden > 0 { scroll(by: 1) }
    }

    mutating func scroll(by count: Int) { hidden = min(max(hidden + count, 0), max(lines.count - 1, 0)) }

    func draw(on screen: Screen) {
        let (columns, rows) = screen.size
        let hasSidebar = columns >= 2 * Self.sidebarWidth + 10
        let list = members.sorted { ($1.member.isHost ? 1 : 0, $0.title) < ($0.member.isHost ? 1 : 0, $1.title) }
        let top =
            [bar(heading, columns)]
            + (hasSidebar ? [] : [[Span(list.map { "\($0) (\(Self.tag($1).text))" }.joined(separator: ", "), .faint)]])
        let (height, width) = (max(rows - top.count - 2, 0), hasSidebar ? columns - Self.sidebarWidth : columns)
        var body: [[Span]] = []
        for line in lines.dropLast(hidden).reversed() where body.count < height {
            body = Self.rows(of: line, width: width) + body
        }
        body = Array(repeating: [], count: max(height - body.count, 0)) + body.suffix(height)
        for row in body.indices where hasSidebar {
            body[row].append(
                Span(
                    String(repeating: " ", count: max(width - body[row].map(\.text.columns).reduce(0, +), 0)) + "│ ",
                    .faint))
            guard row < list.count else { continue }
            let isLast = row == height - 1 && list.count > height
            let (tag, name) = (Self.tag(list[row].member), String(list[row].title.prefix(columns: 14)))
            body[row] +=
                isLast
                ? [Span("and \(list.count - row) more", .faint)]
                : [
                    Span(tag.text.padded(to: 10), tag.ink),
                    Span(name + String(repeating: " ", count: 15 - name.columns)),
                    Span(String(list[row].member.id.prefix(4)), .faint),
                ]
        }
        let (typed, cursor) = input.view(width: columns - 2)
        let note =
            hidden > 0
            ? bar("\(hidden) more below. PgDn goes back.", columns)
            : status.ink == .bar ? bar(status.text, columns) : [status]
        screen.draw(top + body + [note, [Span("> ", .bold), Span(typed)]], cursor: (2 + cursor, rows - 1))
    }

    private func bar(_ text: String, _ columns: Int) -> [Span] {
        [Span(" " + text + String(repeating: " ", count: columns), .bar)]
    }

    private static func tag(_ member: Participant) -> Span {
        let inks: [Proximity: Ink] = [.immediate: .green, .near: .yellow]
        return member.isHost ? Span("host", .bold) : Span(member.range.rawValue, inks[member.range] ?? .cyan)
    }

    /// Later rows are indented, so that no text can look like a message of its own.
    private static func rows(of line: Line, width: Int) -> [[Span]] {
        let (time, name) = (Clocks.format(line.time, as: "%H:%M "), line.sender.map { $0 + ":" } ?? "")
        var named = name.count
        return (name + (name.isEmpty ? "" : " ") + line.text).wrapped(to: width - time.count - 1).enumerated().map {
            number, text in
            defer { named = max(named - text.count - 1, 0) }
            let start = Span(number == 0 ? time : String(repeating: " ", count: time.count), .faint)
            return [
                start, Span(String(text.prefix(named)), line.ink),
                Span(String(text.dropFirst(named)), line.sender == nil ? line.ink : .plain),
            ]
        }
    }
}
