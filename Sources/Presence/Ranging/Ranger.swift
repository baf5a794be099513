/// Turns one peer's packets into a range.
public struct Ranger: Sendable {
    /// Decibels added to the level, from calibration.
    public var correction = 0.0
    public private(set) var range = Proximity.unknown
    public private(set) var rssi = -100.0
    public private(set) var lastHeard = Moment(time: 0, listened: 0)
    public private(set) var habit: LinkHabit
    private let edges: RangeEdges
    private var txPower = 0

    public init(edges: RangeEdges, habit: LinkHabit = LinkHabit()) {
        self.edges = edges
        self.habit = habit
    }

    public var distance: Double { PathLoss.metres(atLevel: level) }
    private var level: Double { rssi - Double(txPower) + correction }

    public mutating func hear(rssi: Int, txPower: Int?, at now: Moment) {
        self.txPower = txPower ?? self.txPower
        self.rssi += (Double(rssi) - self.rssi) * (range == .unknown ? 1 : 0.3)
        lastHeard = now
        if range == .unknown { range = edges.range(at: level) }
    }

    public mutating func tick(at now: Moment) {
        guard range != .unknown else { return }
        range = now.listened - lastHeard.listened > habit.allowedSilence ? .unknown : edges.range(at: level)
    }

    public func isOverdue(at now: Moment) -> Bool { range != .unknown && now.listened - lastHeard.listened > 1.3 }
}
