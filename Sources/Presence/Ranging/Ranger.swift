/// Turns one peer's packets into a range, in constant time and memory.
public struct Ranger: Sendable {
    /// Decibels added to the level, from calibration. The distance follows at once, the range as packets come.
    public var correction = 0.0
    public private(set) var habit: LinkHabit

    private let edges: RangeEdges
    private var latch = RangeLatch(.unknown)
    /// It runs on RSSI less `powerChange`, so that neither a late word on the power nor a change in it is a move.
    private var filter = LevelFilter(guess: Double(PathLoss.validDBm.lowerBound))
    /// In dB, since the sender first stated its power.
    private var powerChange = 0.0
    private var sinceTick = PowerMean()

    /// - Parameters:
    ///   - edges: Where the ranges meet.
    ///   - habit: What an earlier `Ranger` learnt of the same link.
    public init(edges: RangeEdges, habit: LinkHabit = LinkHabit()) {
        self.edges = edges
        self.habit = habit
    }

    /// Set by the packet that ends `unknown`; otherwise only `tick` changes it.
    public var range: Proximity { latch.range }
    /// Smoothed, in dBm, with no correction.
    public var rssi: Double { filter.level + powerChange }
    /// A rough estimate in metres. While the range is `unknown`, the last one.
    public var distance: Double { PathLoss.metres(atLevel: level) }
    public var lastHeard: Moment { habit.lastHeard ?? Moment(time: 0, listened: 0) }

    private var level: Double { rssi - PathLoss.excess(ofPower: habit.txPower) + correction }

    /// Takes a packet. One with an impossible RSSI shows that the peer is there, but not where.
    public mutating func hear(rssi: Int, txPower: Int?, at now: Moment) {
        habit.hear(at: now)
        if let txPower = PathLoss.valid(txPower) {
            powerChange += Double(txPower - (habit.txPower ?? txPower))
            habit.txPower = txPower
        }
        let rssi = PathLoss.valid(rssi)
        if range == .unknown {
            powerChange = 0
            sinceTick = PowerMean()
            filter = LevelFilter(guess: Double(rssi ?? PathLoss.validDBm.lowerBound))
            latch = RangeLatch(edges.range(at: level))
        }
        if let rssi { sinceTick.add(Double(rssi) - powerChange) }
    }

    /// Call this every second. It may be skipped when nothing was heard and `listened` has not advanced.
    public mutating func tick(at now: Moment) {
        guard range != .unknown else { return }
        if !sinceTick.isEmpty {
            filter.add(sinceTick.dBm, at: now.time)
            sinceTick = PowerMean()
            latch.weigh(level, against: edges)
        }
        if silence(at: now) > habit.allowedSilence { latch = RangeLatch(.unknown) }
    }

    /// The next packet sets the range afresh.
    mutating func forgetRange() { latch = RangeLatch(.unknown) }

    /// Whether the peer has been silent for longer than is its habit, but has not yet left.
    public func isOverdue(at now: Moment) -> Bool { range != .unknown && silence(at: now) > habit.overdueSilence }

    private func silence(at now: Moment) -> Seconds { now.listened - lastHeard.listened }
}
