import JSON
import Presence

/// What the page shows, numbered so that a client is sent only what it lacks. docs/board.md describes the JSON.
package struct BoardView {
    package struct Row: Encodable, Equatable {
        package let key: String
        package let office: String
        package let name: String
        package let email: String?
        package var here: Bool
        package var firstSeen: Int
        /// Nil while they are here, so that staying is no change.
        package var lastSeen: Int?

        private enum CodingKeys: String, CodingKey {
            case key, office, name, email, here
            case firstSeen = "first_seen"
            case lastSeen = "last_seen"
        }
    }

    package struct Summary: Encodable, Equatable {
        package let name: String
        package let date: String
        let utcOffset: Int
        package var othersHere = 0
        package var othersEarlier = 0
        /// Why the office may be out of date.
        package let warnings: [String]

        private enum CodingKeys: String, CodingKey {
            case name, date, warnings
            case utcOffset = "utc_offset_s"
            case othersHere = "others_here"
            case othersEarlier = "others_earlier"
        }
    }

    private struct Answer: Encodable {
        let sequence: Int
        let full: Bool
        let title: String
        let offices: [Summary]
        let people: [Row]
    }

    package private(set) var sequence: Int

    private let title: String
    private var offices: [Summary] = []
    private var rows: [String: (row: Row, changed: Int)] = [:]
    /// A client from before this may hold rows that are gone.
    private var lastRemoval: Int

    /// Numbers start from the time in milliseconds, so that none from an earlier run is taken for ours.
    package init(title: String, at time: Seconds) {
        (self.title, sequence, lastRemoval) = (title, Int(time * 1000), Int(time * 1000))
    }

    /// Returns whether anything changed.
    package mutating func show(_ new: [Row], in summaries: [Summary]) -> Bool {
        var (hasChanged, kept) = (exchange(&offices, with: summaries) != summaries, 0)
        let before = rows.count
        for row in new {
            let old = rows[row.key]?.row
            kept += old == nil ? 0 : 1
            guard old != row else { continue }
            (rows[row.key], hasChanged) = ((row, sequence + 1), true)
        }
        if kept < before {
            let keys = Set(new.map(\.key))
            (rows, lastRemoval, hasChanged) = (rows.filter { keys.contains($0.key) }, sequence + 1, true)
        }
        sequence += hasChanged ? 1 : 0
        return hasChanged
    }

    /// Nil unless the changes since that number can be told.
    package func start(for known: Int?) -> Int? { known.flatMap { (lastRemoval...sequence).contains($0) ? $0 : nil } }

    package func json(from start: Int?) -> [UInt8] {
        let changed = rows.values.filter { $0.changed > start ?? 0 }.map(\.row)
        return Answer(sequence: sequence, full: start == nil, title: title, offices: offices, people: changed).json
    }
}
