/// The scheme: adverts and the time go in, and scans, links and news of peers come out.
public struct Engine {
    /// Connecting waits for two of the peer's adverts, which may be 1.28 s apart, and Linux 6.1 sometimes takes 4 s more.
    public static let dialDeadline: Seconds = 8

    /// After a resume, mice and keyboards get the radio first.
    private static let pauseAfterResume: Seconds = 4
    /// Links may put a due burst off for this long, so that peers already listed keep being heard.
    static let longestDelayOfScan: Seconds = 7

    /// After this long with no scan, as in a night's sleep, the list says nothing of who is here.
    private static let shelfLife: Seconds = 120

    public internal(set) var peers: PeerTable
    public internal(set) var beacons: BeaconTable
    public private(set) var conditions = Conditions()
    /// They can always prove who they are, so merely repeating their IDs counts for nothing.
    public var friends: Set<PeerID> = []
    /// When to send `Input.wake`.
    public private(set) var nextWake: Seconds?

    let ownID: PeerID
    private let settings: Settings
    var cache = AddressCache()
    var scan: ScanSchedule
    var dials: DialQueue
    var nextTick: Seconds?
    private var nextClear: Seconds?
    private var staleAt: Seconds?
    /// Those of this burst that the scan should make way for.
    var newcomers: (first: Address, since: Seconds, areSeveral: Bool)?
    var listenedAtLastAdvert: Seconds = 0
    var actions: [Action] = []

    public init(ownID: PeerID, settings: Settings, seed: UInt64) {
        self.ownID = ownID
        self.settings = settings
        peers = PeerTable(edges: settings.edges)
        beacons = BeaconTable(edges: settings.edges)
        scan = ScanSchedule(seed: seed)
        dials = DialQueue(seed: ~seed)
    }

    public var pace: Pace { scan.pace }
    public var cachedAddressCount: Int { cache.count }
    /// One refusal is routine for BlueZ.
    public var isScanFailing: Bool { scan.failures > 1 }

    public func duty(at time: Seconds) -> Double { scan.duty(at: time) }
    public func isListening(at time: Seconds) -> Bool { scan.isListening(at: time) }
    /// How long we have listened without a sound from any device, peer or not.
    public func silence(at time: Seconds) -> Seconds { scan.moment(at: time).listened - listenedAtLastAdvert }

    public mutating func setCorrection(_ correction: Double?, for id: PeerID) {
        peers.setCorrection(correction, for: id)
    }

    public mutating func handle(_ input: Input, at time: Seconds) -> [Action] {
        let didTick = runClocks(until: time)
        var needsPlan = true
        switch input {
        case .advert(let advert): needsPlan = hear(advert, at: time) || didTick
        case .recognised(let id, let advert):
            guard admit(advert, at: time) else { break }
            range(
                Claim(id: id, isVerified: true), at: nil, habit: nil, by: Reading(advert, powerAtOneMetre: nil),
                at: time)
        case .conditions(let new): adopt(new, at: time)
        case .scanStarted: beginListening(at: time)
        case .scanFailed: scan.failed(at: time)
        case .dialEnded(let outcome): endDial(outcome, at: time)
        case .introduced(let address, let claim): accept(claim, from: address, at: time)
        case .resumed: scan.holdOff(until: time + Self.pauseAfterResume)
        case .makeWay: scan.endBurst(by: time, afterAtLeast: 0)
        case .wake: break
        }
        if needsPlan { plan(at: time) }
        return exchange(&actions, with: [])
    }

    private mutating func adopt(_ new: Conditions, at time: Seconds) {
        let old = exchange(&conditions, with: new)
        let pace = Pace(wantsSpeed: new.wantsSpeed, isAudioPlaying: new.isAudioPlaying)
        scan.setPace(pace, at: time)
        dials.setPace(pace, at: time)
        (dials.ownTag, scan.ownAdvertisingInterval) = (new.ownTag, new.ownAdvertisingInterval)
        scan.ownAdvertsTakeTurns = new.ownAdvertsTakeTurns
        if new.canListen && !old.canListen { scan.restart(at: time) }
        if !new.canListen {
            perform(scan.stop(at: time))
            scan.forgiveFailures(at: time)
        }
        dropUnwantedDials(at: time)
        if old.canListen && !new.canListen { beacons.forget(at: scan.moment(at: time), actions: &actions) }
        beacons.watch(new.regions, at: scan.moment(at: time), actions: &actions)
        if scan.isListening(at: time) && needsTicks { nextTick = nextTick ?? time.rounded(.up) }
        if old.isDetecting && !new.isDetecting { clear(all: true, at: time) }
    }

    private var needsTicks: Bool { peers.count > 0 || beacons.needsTicks }

    private mutating func beginListening(at time: Seconds) {
        guard scan.started(at: time) else { return }
        (staleAt, newcomers) = (time + Self.shelfLife, nil)
        if conditions.isRecording { actions.append(.recordListening(true)) }
        if needsTicks { nextTick = nextTick ?? time.rounded(.up) }
        dials.prune(at: time)
        cache.sweep(at: time)
    }

    /// Ranges are made on whole seconds, and only on those in which something could have changed.
    private mutating func runClocks(until time: Seconds) -> Bool {
        var didRun = false
        while let tick = nextTick, tick <= time {
            let moment = scan.moment(at: tick)
            let isPeerOverdue = peers.tick(at: moment, reportsAll: settings.reportsAll, actions: &actions)
            scan.wantsConfirmation = beacons.tick(at: moment, actions: &actions) || isPeerOverdue
            nextTick = scan.isListening(at: tick) && needsTicks ? tick + 1 : nil
            if peers.hasDeparted && nextClear == nil {
                nextClear = ((tick / settings.clearInterval).rounded(.down) + 1) * settings.clearInterval
            }
            didRun = true
        }
        if let due = nextClear, due <= time { clear(all: false, at: time) }
        if let due = staleAt, due <= time {
            peers.markAllStale()
            beacons.forget(at: scan.moment(at: time), actions: &actions)
            staleAt = nil
        }
        return didRun
    }

    private mutating func clear(all: Bool, at time: Seconds) {
        for (address, habit) in peers.clear(all: all) where cache[address] != nil {
            cache.update(address, at: time) { $0.habit = habit }
        }
        nextClear = nil
        if all { scan.forgetBursts() }
    }

    /// Scanning and dialling take turns: a running scan would hold a connection up for seconds.
    private mutating func plan(at time: Seconds) {
        var wakes = [nextTick, nextClear, staleAt]
        defer { nextWake = wakes.compactMap(\.self).min() }
        guard conditions.canListen, dials.current == nil else { return }
        if !scan.isResting { perform(scan.advance(to: time)) }
        if scan.isResting {
            let isScanOwed = time - (scan.nextChange ?? time) >= Self.longestDelayOfScan
            if !isScanOwed, let next = dials.start(at: time, amongPeers: peers.count) {
                return actions.append(.dial(next.address, next.purpose))
            }
            perform(scan.advance(to: time))
        }
        wakes += [scan.nextChange, scan.isResting ? dials.nextTurn(after: time, amongPeers: peers.count) : nil]
    }

    private mutating func perform(_ action: Action?) {
        guard let action else { return }
        actions.append(action)
        if action == .stopScan && conditions.isRecording { actions.append(.recordListening(false)) }
    }
}
