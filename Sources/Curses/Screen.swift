import CCurses
import Glibc
import Linux
import Synchronization

public enum Key: Equatable, Sendable {
    case text(Character)
    /// With Ctrl, as a lower-case letter.
    case control(Character)
    case enter, backspace, delete, left, right, up, down, home, end, pageUp, pageDown
    /// The window has a new size.
    case resize
}

public enum Ink: Sendable {
    case plain, bold, faint, bar, red, green, yellow, cyan
    /// Black on yellow, to be seen across a room.
    case lit
}

/// Text to draw. It must be printable.
public struct Span: Sendable {
    public let text: String
    public let ink: Ink

    public init(_ text: String, _ ink: Ink = .plain) { (self.text, self.ink) = (text, ink) }
}

/// The whole terminal, through ncurses, until `close`.
public final class Screen: Sendable {
    public static var isAvailable: Bool {
        isatty(STDIN_FILENO) == 1 && Output.standard.isTerminal && ThisProcess.environment("TERM") ?? "dumb" != "dumb"
    }

    private static let colours: [(ink: Ink, text: Int32, ground: Int32)] = [
        (.red, COLOR_RED, -1), (.green, COLOR_GREEN, -1), (.yellow, COLOR_YELLOW, -1), (.cyan, COLOR_CYAN, -1),
        (.lit, COLOR_BLACK, COLOR_YELLOW),
    ]
    /// Codes of our own for the marks that a terminal puts around pasted text.
    private static let (pasteStart, pasteEnd) = (KEY_MAX + 200, KEY_MAX + 201)
    private static let namedKeys: [Int32: Key] = [
        KEY_ENTER: .enter, KEY_BACKSPACE: .backspace, KEY_DC: .delete, KEY_LEFT: .left, KEY_RIGHT: .right, KEY_UP: .up,
        KEY_DOWN: .down, KEY_HOME: .home, KEY_END: .end, KEY_PPAGE: .pageUp, KEY_NPAGE: .pageDown, KEY_RESIZE: .resize,
    ]

    /// Also keeps two threads from using ncurses at once.
    private let isOpen = Mutex(true)
    private let hasColour: Bool
    private let isPasting = Atomic(false)

    /// `onKeys` is called on a thread of its own. Ctrl-C is a key, and so is a hang-up.
    public init(onKeys: @escaping @Sendable ([Key]) -> Void) throws(SystemError) {
        setlocale(LC_CTYPE, "")
        // Over SSH the locale is often unset, though the terminal is UTF-8 like every other.
        if wcwidth(0xE9) < 0 { setlocale(LC_CTYPE, "C.UTF-8") }
        guard newterm(nil, fdopen(STDOUT_FILENO, "w"), fdopen(STDIN_FILENO, "r")) != nil
        else { throw SystemError("use a terminal of the type that TERM names", code: ENOENT) }
        _ = (raw(), noecho(), nigh_take_keys_without_waiting(), set_escdelay(25))
        _ = (define_key("\u{1B}[200~", Self.pasteStart), define_key("\u{1B}[201~", Self.pasteEnd))
        try Output.standard.write("\u{1B}[?2004h")
        hasColour =
            ThisProcess.environment("NO_COLOR") == nil && has_colors() && start_color() == OK
            && use_default_colors() == OK
        for (index, colour) in Self.colours.enumerated() where hasColour {
            // The ordinary yellow is brown on many terminals.
            let ground = colour.ground == COLOR_YELLOW && tigetnum("colors") > 8 ? COLOR_YELLOW + 8 : colour.ground
            init_pair(Int16(index + 1), Int16(colour.text), Int16(ground))
        }
        detachThread { [self] in
            // The timeout is for changes of size, whose signal may go to another thread.
            var request = pollfd(fd: STDIN_FILENO, events: Int16(POLLIN), revents: 0)
            while let keys = takeKeys(), request.revents & Int16(POLLHUP | POLLERR) == 0 {
                if !keys.isEmpty { onKeys(keys) }
                poll(&request, 1, 250)
            }
            onKeys([.control("c")])
        }
    }

    public func close() {
        isOpen.withLock {
            guard exchange(&$0, with: false) else { return }
            endwin()
            try? Output.standard.write("\u{1B}[?2004l")
        }
    }

    public var size: (columns: Int, rows: Int) {
        isOpen.withLock { _ in (Int(nigh_columns()), Int(nigh_rows())) }
    }

    /// Each row is cut or filled to the width, in the ink of `ground`.
    public func draw(_ rows: [[Span]], ground: Ink = .plain, cursor: (column: Int, row: Int)? = nil) {
        isOpen.withLock {
            guard $0 else { return }
            let width = Int(nigh_columns())
            for row in 0..<Int(nigh_rows()) {
                var room = width
                move(Int32(row), 0)
                for span in (row < rows.count ? rows[row] : []) + [Span(String(repeating: " ", count: width), ground)] {
                    let text = String(span.text.prefix(columns: room))
                    room -= text.columns
                    setInk(span.ink)
                    addstr(text)
                }
            }
            curs_set(cursor == nil ? 0 : 1)
            move(Int32(cursor?.row ?? 0), Int32(cursor?.column ?? 0))
            refresh()
        }
    }

    private func setInk(_ ink: Ink) {
        let pair = hasColour ? Self.colours.firstIndex { $0.ink == ink }.map { $0 + 1 } : nil
        let isReversed = ink == .bar || ink == .lit && !hasColour
        attr_set(
            isReversed ? nigh_reverse : ink == .bold ? nigh_bold : ink == .faint ? nigh_faint : 0, Int16(pair ?? 0), nil
        )
    }

    private func takeKeys() -> [Key]? {
        isOpen.withLock {
            guard $0 else { return nil }
            var (keys, code) = ([Key?](), wint_t(0))
            while case let kind = get_wch(&code), kind != ERR {
                if kind == KEY_CODE_YES && (code == Self.pasteStart || code == Self.pasteEnd) {
                    isPasting.store(code == Self.pasteStart, ordering: .relaxed)
                }
                let key = kind == KEY_CODE_YES ? Self.namedKeys[Int32(code)] : Unicode.Scalar(code).flatMap(Self.key)
                // What is pasted stays text, on one line.
                if case .text = key {
                    keys.append(key)
                } else {
                    keys.append(!isPasting.load(ordering: .relaxed) ? key : key == .enter ? .text(" ") : nil)
                }
            }
            return keys.compactMap(\.self)
        }
    }

    private static func key(typed scalar: Unicode.Scalar) -> Key? {
        switch scalar.value {
        case 10, 13: .enter
        case 8, 127: .backspace
        case 9: .text(" ")
        case 1...26: .control(Character(Unicode.Scalar(UInt8(scalar.value + 96))))
        case ..<32: nil
        default: .text(Character(scalar))
        }
    }
}
