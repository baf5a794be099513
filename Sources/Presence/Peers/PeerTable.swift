/// The found-devices dictionary: every peer that is heard, and those that left since it was last cleared.
public struct PeerTable {
    private struct Entry {
        var claim: Claim
        /// Nil for a peer known only from its identity frame or its tokens.
        var address: Address?
        var ranger: Ranger
        let arrived: Seconds
        var isFresh = true
        /// Not listed, since nobody has listened for it in a long while; but not known to have left.
        var isStale = false

        var isFrameOnly: Bool { address == nil && !claim.isVerified }

        var report: PeerReport {
            PeerReport(
                claim: claim, address: address, range: isStale ? .unknown : ranger.range, rssi: ranger.rssi,
                distance: ranger.distance,
                lastHeard: ranger.lastHeard.time)
        }
    }

    private let edges: RangeEdges
    private var entries: [PeerID: Entry] = [:]
    public private(set) var corrections: [PeerID: Double] = [:]
    /// A peer was turned away for want of room, since the table was last cleared.
    public private(set) var isOverflowing = false
    private(set) var hasDeparted = false
    private var frameOnlyCount = 0

    init(edges: RangeEdges) { self.edges = edges }

    public var count: Int { entries.count }
    /// Those that left included, as `unknown`.
    public var reports: [PeerReport] { entries.values.map(\.report) }

    public var present: [PeerReport] { reports.filter { $0.range != .unknown } }

    public func isPresent(_ id: PeerID) -> Bool {
        entries[id].map { !$0.isStale && $0.ranger.range != .unknown } ?? false
    }

    mutating func setCorrection(_ correction: Double?, for id: PeerID) {
        corrections[id] = correction
        entries[id]?.ranger.correction = correction ?? 0
    }

    /// Returns false if there is no room for the peer.
    mutating func hear(
        _ reading: Reading, from claim: Claim, at address: Address?, habit: LinkHabit?, _ moment: Moment,
        actions: inout [Action]
    ) -> Bool {
        guard let index = entries.index(forKey: claim.id) else {
            guard makeRoom(isFrameOnly: address == nil && !claim.isVerified, actions: &actions) else { return false }
            var ranger = habit.map { Ranger(edges: edges, habit: $0) } ?? Ranger(edges: edges)
            ranger.correction = corrections[claim.id] ?? 0
            ranger.hear(rssi: reading.rssi, txPower: reading.txPower, at: moment)
            let entry = Entry(claim: claim, address: address, ranger: ranger, arrived: moment.time)
            entries[claim.id] = entry
            frameOnlyCount += entry.isFrameOnly ? 1 : 0
            actions.append(.announce(.arrived, entry.report))
            return true
        }
        if entries.values[index].isFrameOnly && (address != nil || claim.isVerified) { frameOnlyCount -= 1 }
        Self.update(&entries.values[index], with: reading, from: claim, at: address, moment, actions: &actions)
        return true
    }

    private static func update(
        _ entry: inout Entry, with reading: Reading, from claim: Claim, at address: Address?, _ moment: Moment,
        actions: inout [Action]
    ) {
        if exchange(&entry.isStale, with: false) { entry.ranger.forgetRange() }
        let wasGone = entry.ranger.range == .unknown
        let isChanged = address == nil ? claim.isVerified && !entry.claim.isVerified : claim != entry.claim
        if isChanged { entry.claim = claim }
        if isChanged || address != nil { entry.address = address }
        entry.isFresh = true
        entry.ranger.hear(rssi: reading.rssi, txPower: reading.txPower, at: moment)
        if wasGone || isChanged { actions.append(.announce(wasGone ? .arrived : .changed, entry.report)) }
    }

    /// Returns whether any peer is overdue.
    mutating func tick(at moment: Moment, reportsAll: Bool, actions: inout [Action]) -> Bool {
        var isAnyOverdue = false
        var index = entries.startIndex
        while index != entries.endIndex {
            let before = entries.values[index].ranger.range
            entries.values[index].ranger.tick(at: moment)
            let after = entries.values[index].ranger.range
            if after != before {
                hasDeparted = hasDeparted || after == .unknown
                actions.append(.announce(after == .unknown ? .left : .range, entries.values[index].report))
            } else if reportsAll && entries.values[index].isFresh {
                actions.append(.report(entries.values[index].report))
            }
            entries.values[index].isFresh = false
            isAnyOverdue = isAnyOverdue || after != .unknown && entries.values[index].ranger.isOverdue(at: moment)
            entries.formIndex(after: &index)
        }
        return isAnyOverdue
    }

    mutating func markAllStale() {
        for id in entries.keys { entries[id]?.isStale = true }
    }

    /// Removes the peers that left, or all, and returns what was learnt of their links.
    mutating func clear(all: Bool) -> [(address: Address, habit: LinkHabit)] {
        let removed = entries.values.filter { all || $0.ranger.range == .unknown }
        for entry in removed { remove(entry) }
        (hasDeparted, isOverflowing) = (false, false)
        return removed.compactMap { entry in entry.address.map { ($0, entry.ranger.habit) } }
    }

    private mutating func remove(_ entry: Entry) {
        entries[entry.claim.id] = nil
        frameOnlyCount -= entry.isFrameOnly ? 1 : 0
    }

    /// A full table turns newcomers away, except that a peer which was read displaces the latest of those
    /// known only from a frame, which anyone can make up by the thousand.
    private mutating func makeRoom(isFrameOnly: Bool, actions: inout [Action]) -> Bool {
        guard entries.count >= Limits.peers else { return true }
        isOverflowing = true
        guard !isFrameOnly, frameOnlyCount > 0,
            let victim = entries.values.lazy.filter(\.isFrameOnly).max(by: { $0.arrived < $1.arrived })
        else { return false }
        remove(victim)
        var farewell = victim.report
        if exchange(&farewell.range, with: .unknown) != .unknown { actions.append(.announce(.left, farewell)) }
        return true
    }
}
