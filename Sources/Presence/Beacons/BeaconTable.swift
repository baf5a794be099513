public struct BeaconReport: Equatable, Sendable {
    public let frame: BeaconFrame
    public let range: Proximity
    public let rssi: Double
    public let distance: Double
    public let lastHeard: Seconds
}

public enum Whereabouts: Sendable {
    case inside, outside
    /// We have not listened for long enough to say.
    case unknown
}

/// The beacons in the regions that someone has asked about. No other is remembered.
public struct BeaconTable {
    private struct Watch {
        var present = 0
        var whereabouts = Whereabouts.unknown
        /// On the listening clock.
        var since: Seconds
    }

    /// Three bursts of the idle pace, and four packets of a beacon that sends one a second.
    private static let listeningToBeSure: Seconds = 4
    /// One that left is kept for this long, so that a link with long gaps is learnt and stops flapping.
    private static let memory: Seconds = 600

    private let edges: RangeEdges
    private var entries: [BeaconID: (frame: BeaconFrame, ranger: Ranger)] = [:]
    private var watches: [Region: Watch] = [:]

    init(edges: RangeEdges) { self.edges = edges }

    var isWatching: Bool { !watches.isEmpty }

    var needsTicks: Bool { watches.values.contains { $0.whereabouts != .outside } }

    public var present: [BeaconReport] {
        entries.values.filter { $0.ranger.range != .unknown }.map { frame, ranger in
            BeaconReport(
                frame: frame, range: ranger.range, rssi: ranger.rssi, distance: ranger.distance,
                lastHeard: ranger.lastHeard.time)
        }
    }

    public func whereabouts(in region: Region) -> Whereabouts { watches[region]?.whereabouts ?? .unknown }

    mutating func watch(_ regions: Set<Region>, at moment: Moment, actions: inout [Action]) {
        guard regions != Set(watches.keys) else { return }
        entries = entries.filter { $0.key.regions.contains(where: regions.contains) }
        watches = watches.filter { regions.contains($0.key) }
        for region in regions where watches[region] == nil {
            let present = entries.count { region.contains($0.key) && $0.value.ranger.range != .unknown }
            watches[region] = Watch(present: present, since: moment.listened)
        }
        judge(at: moment, actions: &actions)
    }

    /// For when listening ends: by the time that it starts again, the machine may be anywhere.
    mutating func forget(at moment: Moment, actions: inout [Action]) {
        if !exchange(&entries, with: [:]).isEmpty { actions.append(.beaconsRanged) }
        watches = watches.mapValues { Watch(whereabouts: $0.whereabouts, since: moment.listened) }
        judge(at: moment, actions: &actions)
    }

    mutating func hear(_ frame: BeaconFrame, rssi: Int, at moment: Moment, actions: inout [Action]) {
        guard entries[frame.id] != nil || makeRoom(for: frame.id) else { return }
        var ranger = entries[frame.id]?.ranger ?? Ranger(edges: edges)
        let isArrival = ranger.range == .unknown
        ranger.hear(rssi: rssi, txPower: frame.powerAtOneMetre.map(PathLoss.txPower), at: moment)
        entries[frame.id] = (frame, ranger)
        guard isArrival else { return }
        for region in frame.id.regions { watches[region]?.present += 1 }
        judge(at: moment, actions: &actions)
        actions.append(.beaconsRanged)
    }

    /// Returns whether a confirming scan would help.
    mutating func tick(at moment: Moment, actions: inout [Action]) -> Bool {
        var (isAnyOverdue, wasAnyPresent) = (false, false)
        for (id, var entry) in entries {
            guard entry.ranger.range != .unknown else {
                if moment.time - entry.ranger.lastHeard.time > Self.memory { entries[id] = nil }
                continue
            }
            entry.ranger.tick(at: moment)
            entries[id] = entry
            if entry.ranger.range == .unknown { for region in id.regions { watches[region]?.present -= 1 } }
            (isAnyOverdue, wasAnyPresent) = (isAnyOverdue || entry.ranger.isOverdue(at: moment), true)
        }
        judge(at: moment, actions: &actions)
        if wasAnyPresent { actions.append(.beaconsRanged) }
        return isAnyOverdue || watches.values.contains { $0.whereabouts == .unknown }
    }

    /// A region's first beacon always gets in, so that a flood in one region cannot hide another.
    private mutating func makeRoom(for id: BeaconID) -> Bool {
        let counts = id.regions.compactMap { watches[$0]?.present }
        guard !counts.isEmpty else { return false }
        guard entries.count >= Limits.beacons else { return true }
        let departed = entries.firstIndex { $0.value.ranger.range == .unknown }
        if let departed { entries.remove(at: departed) }
        return departed != nil || counts.contains(0)
    }

    private mutating func judge(at moment: Moment, actions: inout [Action]) {
        var hasChanged = false
        for (region, watch) in watches {
            let hasListened = moment.listened - watch.since >= Self.listeningToBeSure
            let verdict: Whereabouts = watch.present > 0 ? .inside : hasListened ? .outside : .unknown
            guard verdict != watch.whereabouts else { continue }
            watches[region]?.whereabouts = verdict
            hasChanged = true
        }
        if hasChanged { actions.append(.whereaboutsChanged) }
    }
}
