import Curses
import Presence

/// One screen of a toss.
struct Scene {
    let headline: String
    let detail: String
    var footnote = "Only a number goes on the air, and no ID or name. q leaves."

    private let isLit: Bool

    private static let bouquet = [
        "   @  @@@  @   ", " @@@@ @@@ @@@@ ", "  @@\\@@|@@/@@  ", "    \\\\ | //    ", "     \\\\|//     ",
        "      >X<      ",
        "      /|\\      ",
    ]

    init(_ headline: String, _ detail: String, isLit: Bool = false) {
        (self.headline, self.detail, self.isLit) = (headline, detail, isLit)
    }

    /// It lights up and stays lit: a flashing screen can bring on a seizure.
    func draw(on screen: Screen, trouble: String?) {
        let (columns, rows) = screen.size
        func centred(_ text: String, _ ink: Ink) -> [[Span]] {
            text.wrapped(to: columns).map {
                [Span(String(repeating: " ", count: max(columns - $0.columns, 0) / 2) + $0, isLit ? .lit : ink)]
            }
        }
        let picture = rows < 14 ? [] : Self.bouquet.enumerated().flatMap { centred($1, $0 < 3 ? .red : .green) } + [[]]
        let body = picture + centred(headline, .bold) + [[]] + centred(detail, .plain)
        let foot = centred(trouble?.printable ?? footnote, trouble == nil ? .faint : .red)
        let spare = max(rows - body.count - foot.count, 0)
        let lines =
            Array(repeating: [], count: spare / 2) + body + Array(repeating: [], count: spare - spare / 2) + foot
        screen.draw(lines, ground: isLit ? .lit : .plain)
    }
}
