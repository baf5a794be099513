/// When to listen, and the count of how long we have.
struct ScanSchedule {
    private enum State {
        case resting
        /// The radio has been asked, and has not yet answered.
        case starting(length: Seconds)
        case scanning(start: Seconds, end: Seconds, refreshAt: Seconds)
    }

    /// A restart later than this before the end would yield little.
    private static let shortestStretch: Seconds = 0.5
    private static let dutyWindow: Seconds = 60

    var wantsConfirmation = false
    var ownAdvertisingInterval: Seconds = 0
    var ownAdvertsTakeTurns = false
    private(set) var failures = 0
    private(set) var pace = Pace.idle

    private var state = State.resting
    private var budget = Budget(Pace.idle.scanAllowance)
    private var random: SeededRandom
    private var listenedBefore: Seconds = 0
    private var plannedEnd: Seconds = 0
    private var gapEnd: Seconds = 0
    private var routineDue: Seconds = 0
    private var recentBursts: [ClosedRange<Seconds>] = []

    init(seed: UInt64) { random = SeededRandom(seed: seed) }

    var isResting: Bool { if case .resting = state { true } else { false } }

    /// Some controllers report each device once per scan, so it restarts for more readings. That restarts our own
    /// advert too, which must get its packet out in between.
    private var refreshInterval: Seconds { max(pace == .fast ? 0.6 : 0.95, ownAdvertisingInterval + 0.1) }

    private var burst: ClosedRange<Seconds>? {
        if case .scanning(let start, let end, _) = state { start...end } else { nil }
    }

    var lastBurstEnd: Seconds? { recentBursts.last?.upperBound }

    /// A burst counts only to its planned end, so a process that was frozen does not believe that it listened.
    func moment(at time: Seconds) -> Moment {
        Moment(time: time, listened: listenedBefore + (burst?.overlap(with: 0...time) ?? 0))
    }

    func isListening(at time: Seconds) -> Bool { burst.map { time < $0.upperBound } ?? false }

    /// The share of the last minute spent listening.
    func duty(at time: Seconds) -> Double {
        let window = time - Self.dutyWindow...time
        return (recentBursts + [burst].compactMap(\.self)).reduce(0) { $0 + $1.overlap(with: window) } / Self.dutyWindow
    }

    var nextChange: Seconds? {
        switch state {
        case .resting: max(gapEnd, wantsConfirmation ? min(routineDue, budget.time(for: Pace.shortBurst)) : routineDue)
        case .starting: nil
        case .scanning(_, let end, let refreshAt): refreshAt < end - Self.shortestStretch ? refreshAt : end
        }
    }

    mutating func setPace(_ newPace: Pace, at time: Seconds) {
        guard newPace != pace else { return }
        pace = newPace
        budget.change(to: pace.scanAllowance, at: time)
        routineDue = (burst ?? recentBursts.last).map { $0.lowerBound + pace.period.lowerBound } ?? 0
        endBurst(by: time, afterAtLeast: pace.burst)
        plannedEnd = burst?.upperBound ?? 0
    }

    mutating func advance(to time: Seconds) -> Action? {
        guard let next = nextChange, next <= time else { return nil }
        switch state {
        case .resting:
            let spare = wantsConfirmation ? min(budget.available(at: time), Pace.longBurst) : 0
            // An advert that is waiting for its turn waits out the burst too.
            state = .starting(length: ownAdvertsTakeTurns ? Pace.shortBurst : max(pace.burst, spare))
            return .startScan
        case .scanning(let start, let end, _) where time < end:
            state = .scanning(start: start, end: end, refreshAt: time + refreshInterval)
            return .refreshScan
        case .scanning, .starting:
            return stop(at: time)
        }
    }

    /// Returns false if the answer came too late to matter.
    mutating func started(at time: Seconds) -> Bool {
        guard case .starting(let length) = state else { return false }
        state = .scanning(start: time, end: time + length, refreshAt: time + refreshInterval)
        plannedEnd = time + length
        routineDue = time + .random(in: pace.period, using: &random)
        failures = 0
        return true
    }

    mutating func failed(at time: Seconds) {
        guard case .starting = state else { return }
        state = .resting
        failures += 1
        gapEnd = time + Seconds(min(1 << min(failures - 1, 5), 30))
    }

    /// A later call may put the end off again, but never past the plan.
    mutating func endBurst(by time: Seconds, afterAtLeast length: Seconds) {
        guard case .scanning(let start, _, let refreshAt) = state else { return }
        state = .scanning(start: start, end: min(plannedEnd, max(time, start + length)), refreshAt: refreshAt)
    }

    mutating func stop(at time: Seconds) -> Action? {
        guard !isResting else { return nil }
        if let burst {
            let length = burst.overlap(with: 0...time)
            listenedBefore += length
            budget.spend(length, from: burst.lowerBound)
            recentBursts.removeAll { $0.upperBound < time - Self.dutyWindow }
            recentBursts.append(burst.lowerBound...burst.lowerBound + length)
        }
        state = .resting
        gapEnd = time + .random(in: ownAdvertsTakeTurns ? AdvertRotation.scanGap : Pace.gap, using: &random)
        return .stopScan
    }

    /// For when listening ends: the next radio starts with a clean record.
    mutating func forgiveFailures(at time: Seconds) {
        if exchange(&failures, with: 0) > 0 { gapEnd = time }
    }

    /// Makes the next burst come as soon as it may, but not before `time`.
    mutating func restart(at time: Seconds) {
        (routineDue, gapEnd) = (0, max(time, gapEnd))
    }

    /// For when what those bursts heard has been thrown away.
    mutating func forgetBursts() { (recentBursts, wantsConfirmation) = ([], false) }

    mutating func holdOff(until time: Seconds) { gapEnd = max(gapEnd, time) }
}

extension ClosedRange<Seconds> {
    fileprivate func overlap(with other: Self) -> Seconds {
        Swift.max(Swift.min(upperBound, other.upperBound) - Swift.max(lowerBound, other.lowerBound), 0)
    }
}
