import Presence
import Testing

@Suite struct RangerTests {
    @Test(arguments: [(-60, Proximity.immediate), (-80, .near), (-95, .far)])
    func aPeerHasARangeAtItsFirstPacket(rssi: Int, range: Proximity) {
        var ranger = Ranger(edges: .standard)
        ranger.hear(rssi: rssi, txPower: nil, at: Moment(time: 0.5, listened: 0.5))
        #expect(ranger.range == range)
        #expect(ranger.rssi == Double(rssi))
    }

    @Test(arguments: [(-71, -75, Proximity.near), (-73, -69, .immediate), (-89, -93, .far), (-91, -87, .near)])
    func aLevelJustPastAnEdgeEndsOnThatSide(from: Int, to: Int, range: Proximity) {
        var link = Link()
        link.stay(at: from, for: 120)
        link.stay(at: to, for: 10)
        #expect(link.ranger.range == range)
    }

    @Test func aPeerThatSitsOnAnEdgeDoesNotFlap() {
        var link = Link(noise: 4)
        link.stay(at: -73, for: 600)
        #expect(link.changes <= 2)
    }

    @Test(arguments: [-40, -100])
    func oneFreakSecondChangesNothing(rssi: Int) {
        var link = Link()
        link.stay(at: -80, for: 30)
        link.stay(at: rssi, for: 1)
        link.stay(at: -80, for: 30)
        #expect(link.changes == 0)
    }

    @Test(arguments: [0.2, 1], [(-60, -80, Proximity.near), (-80, -60, .immediate)])
    func aClearMoveShowsWithinTwoIdleBursts(interval: Seconds, move: (from: Int, to: Int, range: Proximity)) {
        var link = Link(interval: interval, scan: .idle, noise: 2)
        link.stay(at: move.from, for: 120)
        link.stay(at: move.to, for: 20)
        #expect(link.ranger.range == move.range)
    }

    @Test func aQuietSenderIsNotTakenForADistantOne() {
        var (quiet, loud) = (Link(), Link())
        quiet.stay(at: -80, txPower: -16, for: 5)
        loud.stay(at: -60, txPower: 4, for: 5)
        #expect(abs(quiet.ranger.distance - loud.ranger.distance) < 0.001)
        #expect(abs(quiet.ranger.rssi + 80) < 0.001)
    }

    @Test func turningThePowerDownIsNotAMove() {
        var link = Link()
        link.stay(at: -60, txPower: 4, for: 20)
        let before = link.ranger.distance
        link.stay(at: -80, txPower: -16, for: 1)
        #expect(abs(link.ranger.distance - before) < 0.001)
    }

    @Test func aBeaconHeardAtItsStatedPowerIsOneMetreAway() {
        var link = Link()
        link.stay(at: -67, txPower: PathLoss.txPower(forPowerAtOneMetre: -67), for: 5)
        #expect(abs(link.ranger.distance - 1) < 0.001)
    }

    @Test(arguments: [0.3, 2, 12])
    func calibrationMakesTheReadingsGiveTheDistance(metres: Double) throws {
        var link = Link()
        link.stay(at: -77, txPower: -8, for: 5)
        link.ranger.correction = try #require(PathLoss.correction(for: [(-77, nil), (-77, -8)], atMetres: metres))
        #expect(abs(link.ranger.distance - metres) < 0.001)
        #expect(PathLoss.correction(for: [], atMetres: metres) == nil)
    }

    @Test func aHealthyPeerHasLeftAfterSixSecondsOfSilence() {
        var link = Link()
        link.stay(at: -60, for: 30)
        #expect(link.leave() <= 7)
    }

    @Test func timeSpentDeafIsNobodysSilence() {
        var link = Link()
        link.stay(at: -60, for: 30)
        let before = link.ranger.distance
        link.scan = .off
        link.fallSilent(for: 600)
        #expect(link.ranger.range == .immediate)
        #expect(link.ranger.distance == before)
    }

    @Test(arguments: [0.2, 1])
    func atTheIdleDutyADepartureIsNoticedWithinThirtySeconds(interval: Seconds) {
        var link = Link(interval: interval, scan: .idle)
        link.stay(at: -60, for: 62)
        #expect(link.leave() <= 30)
    }

    @Test func aNodeThatIsBrieflyConnectedToNeitherLeavesNorLingers() {
        var link = Link()
        link.stay(at: -60, for: 30)
        link.fallSilent(for: 3.5)
        link.stay(at: -60, for: 5)
        #expect(link.changes == 0)
        #expect(link.leave() <= 7)
    }

    @Test func aLinkWithLongGapsLeavesOnceAndThenIsKnownForThem() {
        var link = Link(interval: 1.28)
        for _ in 0..<10 {
            link.stay(at: -60, for: 90)
            link.fallSilent(for: 31)
        }
        #expect(link.departures == 1)
    }

    @Test func theLessonOutlivesTheRanger() {
        var link = Link(interval: 1.28)
        link.stay(at: -60, for: 90)
        link.fallSilent(for: 31)
        link.ranger = Ranger(edges: .standard, habit: link.ranger.habit)
        link.stay(at: -60, for: 30)
        link.fallSilent(for: 31)
        #expect(link.departures == 1)
    }

    @Test(arguments: [20.0, 300])
    func aRealAbsenceDoesNotSlowTheNextDeparture(absence: Seconds) {
        var link = Link()
        link.stay(at: -60, for: 60)
        link.fallSilent(for: absence)
        link.stay(at: -95, for: 5)
        #expect(link.ranger.range == .far)
        #expect(link.leave() <= 7)
    }

    @Test func aBadSpellIsForgotten() {
        var link = Link()
        for _ in 0..<5 {
            link.stay(at: -60, for: 5)
            link.fallSilent(for: 15)
        }
        link.stay(at: -60, for: 90)
        #expect(link.leave() <= 7)
    }

    @Test func oneSilentBurstMakesAFastAdvertiserOverdue() {
        var link = Link(scan: .idle)
        link.stay(at: -60, for: 60)
        #expect(!link.ranger.isOverdue(at: link.now))
        link.fallSilent(for: 1.5)
        #expect(link.ranger.isOverdue(at: link.now))
    }

    @Test(arguments: [0.2, 1.28], [Link.Scan.idle, .fast])
    fileprivate func aLossyPeerThatStaysIsSeldomOverdueAndNeverLeaves(interval: Seconds, scan: Link.Scan) {
        var link = Link(interval: interval, scan: scan, noise: 3, loss: 0.2)
        link.stay(at: -60, for: 3600)
        #expect(link.departures == 0)
        #expect(link.overdueSeconds < 36)
    }

    @Test(arguments: 1...20 as ClosedRange<UInt64>)
    func whateverIsHeardTheAnswersMakeSense(seed: UInt64) {
        var dice = Dice(state: seed)
        var ranger = Ranger(edges: .standard)
        var now = Moment(time: 0, listened: 0)
        let values = [Int.min, -128, -127, -90, -72, -40, 0, 20, 127, Int.max]
        for _ in 0..<300 {
            let step: Seconds = [0.0, 0.01, 1, 30, 1e6].randomElement(using: &dice) ?? 0
            now = Moment(time: now.time + step, listened: now.listened + step * .random(in: 0...1, using: &dice))
            if Bool.random(using: &dice) {
                let before = ranger.range
                let power = values.randomElement(using: &dice).map(PathLoss.txPower(forPowerAtOneMetre:))
                ranger.hear(rssi: values.randomElement(using: &dice) ?? 0, txPower: power, at: now)
                #expect(ranger.range != .unknown && (before == .unknown || ranger.range == before))
            } else {
                ranger.tick(at: now)
                var later = ranger
                later.tick(at: Moment(time: now.time + 100, listened: now.listened))
                #expect(later.range == ranger.range && later.rssi == ranger.rssi && later.habit == ranger.habit)
            }
            #expect(ranger.rssi.isFinite && ranger.distance.isFinite && ranger.distance > 0)
        }
    }
}

/// One peer and one scanning radio, in steps of 20 ms.
private struct Link {
    enum Scan {
        case always, fast, idle, off
    }

    private static let stepsPerSecond = 50

    var interval: Seconds = 0.2
    var scan = Scan.always
    /// The largest error in a reading, in dB.
    var noise = 0
    var loss = 0.0
    var ranger = Ranger(edges: .standard)
    var dice = Dice(state: 1)
    var now = Moment(time: 0, listened: 0)
    var step = 0
    var changes = 0
    var departures = 0
    var overdueSeconds = 0
    var confirmingUntil: Seconds = 0

    mutating func stay(at rssi: Int, txPower: Int? = nil, for duration: Seconds) {
        for _ in 0..<Self.steps(in: duration) { advance(sending: rssi, txPower: txPower) }
    }

    mutating func fallSilent(for duration: Seconds) {
        for _ in 0..<Self.steps(in: duration) { advance(sending: nil, txPower: nil) }
    }

    /// Returns how long the departure took to notice.
    mutating func leave() -> Seconds {
        let start = now.time
        while ranger.range != .unknown, now.time - start < 600 { advance(sending: nil, txPower: nil) }
        return now.time - start
    }

    private static func steps(in duration: Seconds) -> Int { Int((duration * Double(stepsPerSecond)).rounded()) }

    private var isListening: Bool {
        switch scan {
        case .always: true
        case .fast: step % Self.steps(in: 5) < Self.steps(in: 3.9)
        case .idle: step % Self.steps(in: 10) < Self.steps(in: 1.4) || now.time < confirmingUntil
        case .off: false
        }
    }

    private mutating func advance(sending rssi: Int?, txPower: Int?) {
        let isHeard = isListening && step.isMultiple(of: Self.steps(in: interval))
        if isListening { now.listened += 1 / Double(Self.stepsPerSecond) }
        step += 1
        now.time = Double(step) / Double(Self.stepsPerSecond)
        if let rssi, isHeard, Double.random(in: 0..<1, using: &dice) >= loss {
            ranger.hear(rssi: rssi + .random(in: -noise...noise, using: &dice), txPower: txPower, at: now)
        }
        if step.isMultiple(of: Self.stepsPerSecond) { tick() }
    }

    private mutating func tick() {
        let before = ranger.range
        ranger.tick(at: now)
        if ranger.range != before { changes += 1 }
        if ranger.range != before, ranger.range == .unknown { departures += 1 }
        guard ranger.isOverdue(at: now) else { return }
        overdueSeconds += 1
        // One confirming burst in each idle period.
        if now.time > confirmingUntil + 6 { confirmingUntil = now.time + 3.9 }
    }
}

/// A linear congruential generator, so that a failure can be repeated.
private struct Dice: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return state ^ (state >> 32)
    }
}
