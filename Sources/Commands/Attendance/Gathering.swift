import Attendance
import Linux
import Nigh
import Presence
import Rosters

/// The first half of enrolment: collects the IDs that are near and are not on the roster yet.
struct Gathering: RollTaker {
    struct Newcomer: Named {
        let id: String
        var label: String?
        var claimedName: String?
        var isProved = false
    }

    /// With no time given, it ends when nobody new has come for this long.
    private static let lull: Seconds = 12

    private(set) var newcomers: [String: Newcomer] = [:]

    private let roster: Roster
    private let end: Seconds?
    private var lastNews = Clocks.uptime
    private var area = LiveArea(on: .error)

    init(for roster: Roster, duration: Seconds?) { (self.roster, end) = (roster, duration.map { Clocks.uptime + $0 }) }

    func wantsProof(of id: String) -> Bool { newcomers[id]?.isProved == false }

    mutating func proved(_ id: String, name: String?) -> Receipt {
        guard roster.owner(of: id) == nil else {
            return Receipt(isTaken: true, text: "You are enrolled already. No attendance is being taken.")
        }
        if newcomers[id]?.isProved != true { lastNews = Clocks.uptime }
        newcomers[id, default: Newcomer(id: id)].isProved = true
        if let name { newcomers[id]?.claimedName = name }
        return Receipt(isTaken: true, text: "Your ID is noted for a roster. No attendance is being taken.")
    }

    mutating func take(_ peers: [Peer], status: Status) throws -> Bool {
        // An ID that is other text could be anything, a spreadsheet's formula included.
        for peer in peers where roster.owner(of: peer.id) == nil && UUID128(peer.id) != nil {
            // Anyone can make up IDs by the thousand, so only the first and the proved keep this going.
            if newcomers.isEmpty { lastNews = Clocks.uptime }
            if newcomers[peer.id] == nil && newcomers.count < Limits.peers {
                newcomers[peer.id] = Newcomer(id: peer.id)
            }
            newcomers[peer.id]?.label = peer.label
            if let name = peer.claimedName { newcomers[peer.id]?.claimedName = name }
        }
        let line =
            status.trouble?.printable ?? "Listening: \(newcomers.count) new so far. Ctrl-C goes on to matching them."
        if Output.error.isTerminal { try area.show([line]) }
        return Clocks.uptime < end ?? lastNews + (newcomers.isEmpty ? 5 * Self.lull : Self.lull)
    }
}
