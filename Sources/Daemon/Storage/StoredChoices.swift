import INI
import Linux
import Presence

/// The user's switches. Their ends are on the uptime clock in memory, and on the wall clock in the file.
package struct StoredChoices: StoredFormat {
    package static let fileName = "choices"

    package var choices = Switches.Choices()

    package init(_ choices: Switches.Choices) { self.choices = choices }

    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        var temporary: Visibility?
        for entry in entries {
            switch (entry.key, temporary) {
            case ("Visibility", _): choices.visibility = try entry.choice() as Visibility
            case ("LastVisible", _): choices.lastVisible = try entry.choice() as Visibility
            case ("Detecting", _): choices.isDetecting = try entry.flag()
            case ("Temporary", _): temporary = try entry.choice() as Visibility
            case ("TemporarySpan", let visibility?):
                choices.temporary = Switches.Timed(visibility, until: try Self.end(of: entry))
            case ("PauseSpan", _): choices.pauseEnd = try Self.end(of: entry)
            default: throw entry.error("this line is not expected")
            }
        }
    }

    package var entries: [(key: String, value: String)] {
        let all: [(String, String?)] = [
            ("Visibility", choices.visibility?.rawValue), ("LastVisible", choices.lastVisible?.rawValue),
            ("Detecting", choices.isDetecting.map { $0 ? "yes" : "no" }),
            ("Temporary", choices.temporary?.value.rawValue),
            ("TemporarySpan", (choices.temporary?.end).map(Self.span)), ("PauseSpan", choices.pauseEnd.map(Self.span)),
        ]
        return all.thoseWithValues
    }

    /// When it was written, and how long it then had to run.
    private static func span(until end: Seconds) -> String {
        "\(Clocks.wall.rounded(toPlaces: 3)) \((end - Clocks.uptime).rounded(toPlaces: 3))"
    }

    /// A wall clock that went back while we were not running never makes it last longer than was left.
    private static func end(of entry: INIFile.Entry) throws(INIError) -> Seconds {
        try entry.parse("two numbers") { text in
            let numbers = text.split(separator: " ").compactMap { Double($0) }
            guard numbers.count == 2, numbers.allSatisfy({ abs($0) < 1e12 }) else { return nil }
            return Clocks.uptime + numbers[1] - max(Clocks.wall - numbers[0], 0)
        }
    }
}
