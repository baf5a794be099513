import Identity
import JSON
import Presence

/// Who has been in each office today. People are known only by aliases, so the file names nobody.
package struct Ledger: StoredJSON, Equatable {
    package struct Visit: Codable, Equatable {
        package var first: Seconds
        package var last: Seconds
        /// When a report of being here lapses.
        var hereUntil: Seconds = 0
        var counter: UInt64 = 0
    }

    private struct Day: Codable, Equatable {
        let date: String
        var visits: [String: Visit] = [:]
    }

    package static let currentVersion = 1
    /// A laptop whose lid is shut says nothing more. This outlasts two of a reporter's renewals.
    static let lapse: Seconds = 2 * Logbook.renewal + 60
    /// Anyone can make up IDs, so only those on the roster are let in beyond this.
    private static let strangerLimit = 20_000

    package private(set) var version = currentVersion
    private var days: [String: Day] = [:]

    package init() {}

    package func visits(to office: Office) -> [String: Visit] { days[office.name]?.visits ?? [:] }

    /// Forgets every day that is over, and returns whether there was one.
    @discardableResult
    package mutating func turnDays(of offices: [Office], at time: Seconds) -> Bool {
        let before = exchange(&days, with: [:])
        for office in offices {
            let date = office.zone.day(at: time).date
            days[office.name] = before[office.name].flatMap { $0.date == date ? $0 : nil } ?? Day(date: date)
        }
        return before.contains { days[$0]?.date != $1.date }
    }

    /// Only a report of today, and newer than the sender's last, changes anything.
    package mutating func take(
        _ report: OfficeReport, from alias: String, isOnRoster: Bool, at office: Office, time: Seconds
    ) {
        guard days[office.name]?.date == report.date, report.counter > days[office.name]?.visits[alias]?.counter ?? 0
        else { return }
        let today = office.zone.day(at: time).span.lowerBound...time
        let (first, last) = (
            Seconds(report.firstHeard).clamped(to: today), Seconds(report.lastHeard).clamped(to: today)
        )
        note(alias, isOnRoster: isOnRoster, at: office, from: first, to: last) {
            ($0.hereUntil, $0.counter) = (report.isPresent ? last + Self.lapse : 0, report.counter)
        }
    }

    /// By the board's own radio.
    package mutating func see(_ alias: String, isOnRoster: Bool, at office: Office, time: Seconds) {
        note(alias, isOnRoster: isOnRoster, at: office, from: time.rounded(.down), to: time.rounded(.down)) { _ in }
    }

    private mutating func note(
        _ alias: String, isOnRoster: Bool, at office: Office, from first: Seconds, to last: Seconds,
        change: (inout Visit) -> Void
    ) {
        let known = days[office.name]?.visits[alias]
        guard known != nil || isOnRoster || visits(to: office).count < Self.strangerLimit else { return }
        var visit = known ?? Visit(first: first, last: last)
        (visit.first, visit.last) = (min(visit.first, first), max(visit.last, last))
        change(&visit)
        days[office.name]?.visits[alias] = visit
    }
}

extension Seconds {
    fileprivate func clamped(to span: ClosedRange<Seconds>) -> Seconds {
        Swift.min(Swift.max(self, span.lowerBound), span.upperBound)
    }
}
