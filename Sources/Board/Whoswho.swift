import Identity
import Nigh
import Presence
import Rosters

/// Puts names to a day's visits.
package struct Whoswho {
    private struct Entry {
        let key: String
        let name: String
        var email: String?
    }

    private let key: NodeKey
    private let hasRoster: Bool
    private var entries: [String: Entry] = [:]

    package init(key: NodeKey, roster: Roster?) {
        (self.key, hasRoster) = (key, roster != nil)
        for member in roster?.members ?? [] {
            let aliases = member.ids.map(alias)
            for each in aliases { entries[each] = Entry(key: aliases[0], name: member.name, email: member.email) }
        }
    }

    package func alias(of id: String) -> String { key.alias(of: Roster.canonical(id)) }

    package func knows(_ alias: String) -> Bool { entries[alias] != nil }

    /// With no roster: those whom the user knows, and strangers for only as long as they are near.
    package mutating func learn(people: [Person], peers: [Peer]) {
        guard !hasRoster else { return }
        let names = peers.map { ($0.id, $0.label, $0.claimedName) } + people.map { ($0.id, $0.label, $0.claimedName) }
        entries = [:]
        for (id, label, claimed) in names {
            let (alias, short) = (alias(of: id), String(id.prefix(8)))
            entries[alias] = Entry(key: alias, name: (label ?? claimed.map { "“\($0)” (\(short))" } ?? short).printable)
        }
    }

    /// Someone with several IDs is one row, and is here if any of them is. The rest are counted in the summary.
    package func rows(
        for visits: [String: Ledger.Visit], heard: Set<String>, at time: Seconds, in summary: inout BoardView.Summary
    ) -> [BoardView.Row] {
        var rows: [String: BoardView.Row] = [:]
        for (alias, visit) in visits {
            let isHere = heard.contains(alias) || time < visit.hereUntil
            guard let entry = entries[alias] else {
                if isHere { summary.othersHere += 1 } else { summary.othersEarlier += 1 }
                continue
            }
            let other = rows[entry.key]
            let here = isHere || other?.here == true
            rows[entry.key] = BoardView.Row(
                key: entry.key + summary.name, office: summary.name, name: entry.name, email: entry.email, here: here,
                firstSeen: min(Int(visit.first), other?.firstSeen ?? .max),
                lastSeen: here ? nil : max(Int(visit.last), other?.lastSeen ?? 0))
        }
        return Array(rows.values)
    }
}
