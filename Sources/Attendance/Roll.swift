import Linux
import Nigh
import Presence
import Rosters

/// Who has been in the room, and when. Times are seconds since the class began.
public struct Roll {
    public enum Mark: String, CaseIterable, Sendable {
        case present, late, absent
        /// Not seen, but they have no ID, or Nigh was deaf for too much of the class to call that absence.
        case unknown
    }

    public struct Record: Equatable, Sendable {
        public fileprivate(set) var id: String
        public fileprivate(set) var firstSeen: Seconds
        public fileprivate(set) var lastSeen: Seconds
        /// The time for which they were heard.
        public fileprivate(set) var duration: Seconds = 0
        public fileprivate(set) var isProved = false
        fileprivate let isLate: Bool
    }

    /// A shorter silence is the radio's, not the student's.
    private static let longestBreak: Seconds = 60
    /// Anything under this is a restart or a hiccup.
    private static let tolerableDeafness = (share: 0.1, seconds: Seconds(30))

    public let roster: Roster
    /// By place in the roster.
    public private(set) var records: [Int: Record] = [:]
    public private(set) var elapsed: Seconds = 0
    public private(set) var deafTime: Seconds = 0

    private let lateAfter: Seconds

    public init(of roster: Roster, lateAfter: Seconds) { (self.roster, self.lateAfter) = (roster, lateAfter) }

    public var isAbsenceSure: Bool {
        deafTime <= max(Self.tolerableDeafness.share * elapsed, min(Self.tolerableDeafness.seconds, elapsed / 2))
    }

    public func mark(of member: Int) -> Mark {
        records[member].map { $0.isLate ? .late : .present }
            ?? (isAbsenceSure && !roster.members[member].ids.isEmpty ? .absent : .unknown)
    }

    public mutating func take(_ peers: [Peer], isListening: Bool, at time: Seconds) {
        // A long step is a sleep.
        if !isListening || time - elapsed > 10 { deafTime += time - elapsed }
        elapsed = time
        // The daemon still lists those whom it heard a little before the class.
        for peer in peers where isListening && peer.age <= time { see(peer.id, at: time - peer.age) }
    }

    /// Returns their mark, if they are on the roster.
    public mutating func prove(_ id: String, at time: Seconds) -> Mark? {
        guard let member = see(id, at: time) else { return nil }
        records[member]?.isProved = true
        records[member]?.id = id
        return mark(of: member)
    }

    public func wantsProof(of id: String) -> Bool {
        roster.owner(of: id).map { records[$0]?.isProved != true } ?? false
    }

    /// `start` is when the class began, in seconds since 1970.
    public func csv(start: Seconds) -> String {
        let header = ["name", "email", "id", "status", "first_seen", "last_seen", "minutes", "proved"]
        let rows = roster.members.enumerated().map { index, member in
            let record = records[index]
            let times = [record?.firstSeen, record?.lastSeen].map {
                $0.map { Clocks.format(start + $0, as: "%F %T") } ?? ""
            }
            return [member.name, member.email ?? "", record?.id ?? member.ids.first ?? "", mark(of: index).rawValue]
                + times
                + [
                    "\(record.map { max(Int(($0.duration / 60).rounded(.up)), 1) } ?? 0)",
                    record?.isProved == true ? "yes" : "no",
                ]
        }
        return roster.dialect.text(of: [header] + rows)
    }

    /// Nobody is late by the time for which we could not have heard them.
    @discardableResult
    private mutating func see(_ id: String, at time: Seconds) -> Int? {
        guard let member = roster.owner(of: id) else { return nil }
        var record =
            records[member] ?? Record(id: id, firstSeen: time, lastSeen: time, isLate: time - deafTime > lateAfter)
        if (0...Self.longestBreak).contains(time - record.lastSeen) { record.duration += time - record.lastSeen }
        record.lastSeen = max(record.lastSeen, time)
        records[member] = record
        return member
    }
}
