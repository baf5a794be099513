/// The scheme: adverts and the time go in, and scans, links and news of peers come out.
public struct Engine {
    /// Connecting waits for two of the peer's adverts, which may be 1.28 s apart, and Linux 6.1 sometimes takes 4 s more.
    public static let dialDeadline: Seconds = 8

    /// After a resume, mice and keyboards get the radio first.
    private static let pauseAfterResume: Seconds = 4
    /// Links may put a due burst off for this long, so that peers already listed keep being heard.
    private static let longestDelayOfScan: Seconds = 7
    /// Newcomers come in groups: this hears a whole round of 200 ms adverts before the scan makes way again.
    private static let gatheringTime: Seconds = 0.3
    /// Long enough to tell a crowd from a lone newcomer, who should not wait for a whole round.
    private static let glance: Seconds = 0.06

    /// After this long with no scan, as in a night's sleep, the list says nothing of who is here.
    private static let shelfLife: Seconds = 120

    public private(set) var peers: PeerTable
    public private(set) var conditions = Conditions()
    /// They can always prove who they are, so merely repeating their IDs counts for nothing.
    public var friends: Set<PeerID> = []
    /// When to send `Input.wake`.
    public private(set) var nextWake: Seconds?

    private let ownID: PeerID
    private let settings: Settings
    private var cache = AddressCache()
    private var scan: ScanSchedule
    private var dials: DialQueue
    private var nextTick: Seconds?
    private var nextClear: Seconds?
    private var staleAt: Seconds?
    /// Those of this burst that the scan should make way for.
    private var newcomers: (first: Address, since: Seconds, areSeveral: Bool)?
    private var listenedAtLastAdvert: Seconds = 0
    private var actions: [Action] = []

    public init(ownID: PeerID, settings: Settings, seed: UInt64) {
        self.ownID = ownID
        self.settings = settings
        peers = PeerTable(edges: settings.edges)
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
        case .wake: break
        }
        if needsPlan { plan(at: time) }
        return exchange(&actions, with: [])
    }

    // MARK: Adverts

    /// Returns whether the plan may have to change. This is the hot path, and most adverts are strangers'.
    private mutating func hear(_ advert: Advert, at time: Seconds) -> Bool {
        guard admit(advert, at: time) else { return false }
        let hadTick = nextTick != nil
        let (record, tag) = (cache.touch(advert.address, at: time), advert.tag)
        if let tag, conditions.ownTag?.dialsToMeet(tag) == true {
            return meet(advert, tag: tag, at: time)
        } else if let record, let claim = record.claim, tag?.showsSameID(as: record.idHash) != false {
            let reading = Reading(advert, powerAtOneMetre: tag?.powerAtOneMetre ?? advert.frame?.powerAtOneMetre)
            range(claim, at: advert.address, habit: record.habit, by: reading, at: time)
            let hasMoreToTell = tag.map { $0.idHash != record.idHash || record.wasReadPlainly } ?? false
            if hasMoreToTell && consider(advert, tag: tag, record: record, at: time) { return true }
        } else if let frame = advert.frame {
            let reading = Reading(advert, powerAtOneMetre: frame.powerAtOneMetre)
            range(Claim(id: PeerID(frame.uuid)), at: nil, habit: nil, by: reading, at: time)
        } else if consider(advert, tag: tag, record: record, at: time) {
            return true
        }
        return !hadTick && nextTick != nil
    }

    private mutating func admit(_ advert: Advert, at time: Seconds) -> Bool {
        guard conditions.canListen, Advert.validRSSI.contains(advert.rssi) else { return false }
        listenedAtLastAdvert = scan.moment(at: time).listened
        return true
    }

    private mutating func meet(_ advert: Advert, tag: Tag, at time: Seconds) -> Bool {
        var candidate = DialQueue.Candidate(
            address: advert.address, tag: tag, isGuess: false, reading: Reading(advert, powerAtOneMetre: nil),
            failures: 0)
        candidate.isMeeting = true
        guard dials.offer(candidate, at: time) else { return false }
        scan.endBurst(by: time, afterAtLeast: Self.gatheringTime)
        return true
    }

    private mutating func range(
        _ claim: Claim, at address: Address?, habit: LinkHabit?, by reading: Reading, at time: Seconds
    ) {
        // Once an ID has been proved, merely repeating it counts for nothing.
        guard claim.id != ownID, claim.isVerified || !(cache.isProved(claim.id) || friends.contains(claim.id)),
            peers.hear(reading, from: claim, at: address, habit: habit, scan.moment(at: time), actions: &actions)
        else { return }
        if conditions.isRecording { actions.append(.record(claim.id, reading)) }
        nextTick = nextTick ?? time.rounded(.up)
    }

    /// Queues an unknown address if it looks like a peer's, and returns whether the scan should make way for it.
    private mutating func consider(_ advert: Advert, tag: Tag?, record: AddressCache.Record?, at time: Seconds) -> Bool
    {
        let isDeclared = tag != nil || advert.services.contains(Scheme.service)
        // An iPhone's Apple data changes from one advert to the next, so an earlier match stands.
        guard isDeclared || record.map({ !$0.isWrongGuess }) ?? advert.hasOverflowBit else { return false }
        guard conditions.mayConnect, record?.retryAt ?? 0 <= time else { return false }
        var candidate = DialQueue.Candidate(
            address: advert.address, tag: tag, isGuess: !isDeclared,
            reading: Reading(advert, powerAtOneMetre: tag?.powerAtOneMetre), failures: record?.failures ?? 0)
        candidate.hasMoved = tag.map(cache.isProved) ?? false
        guard dials.offer(candidate, at: time), pace == .fast, candidate.failures == 0 else { return false }
        let isSoonAfterDial = time - dials.lastEnd < 3
        let wasPutOff = isSoonAfterDial && time - (scan.lastBurstEnd ?? time) >= Self.longestDelayOfScan
        var group = newcomers ?? (advert.address, time, false)
        group.areSeveral = group.areSeveral || advert.address != group.first
        newcomers = group
        scan.endBurst(
            by: group.since + (group.areSeveral ? Self.gatheringTime : Self.glance),
            afterAtLeast: wasPutOff ? Pace.shortBurst : isSoonAfterDial ? Self.gatheringTime : 0)
        return true
    }

    // MARK: Links

    private mutating func endDial(_ outcome: DialOutcome, at time: Seconds) {
        guard let candidate = dials.finish(at: time), !candidate.isMeeting else { return }
        let delay = dials.retryDelay(afterFailures: candidate.failures + 1)
        cache.update(candidate.address, at: time) {
            // A success counts too: it is what slows an address whose tag keeps changing.
            $0.failures += 1
            $0.retryAt = time + delay
            $0.isWrongGuess = candidate.isGuess && outcome == .refused
        }
        if case .identified(let claim) = outcome { bind(candidate.address, to: claim, heardAs: candidate, at: time) }
    }

    private mutating func accept(_ claim: Claim, from address: Address, at time: Seconds) {
        guard claim.isVerified || cache[address]?.claim?.isVerified != true else { return }
        bind(address, to: claim, heardAs: dials.remove(address), at: time)
    }

    private mutating func bind(
        _ address: Address, to claim: Claim, heardAs candidate: DialQueue.Candidate?, at time: Seconds
    ) {
        cache.bind(
            address, to: claim, idHash: candidate?.tag?.idHash ?? claim.id.shortHash(name: claim.name),
            wasReadPlainly: candidate?.purpose == .readID, at: time)
        if let candidate { range(claim, at: address, habit: nil, by: candidate.reading, at: time) }
    }

    // MARK: Time

    private mutating func adopt(_ new: Conditions, at time: Seconds) {
        let old = exchange(&conditions, with: new)
        let pace = Pace(wantsSpeed: new.wantsSpeed, isAudioPlaying: new.isAudioPlaying)
        scan.setPace(pace, at: time)
        dials.setPace(pace, at: time)
        (dials.ownTag, scan.ownAdvertisingInterval) = (new.ownTag, new.ownAdvertisingInterval)
        if new.canListen && !old.canListen { scan.restart(at: time) }
        if !new.canListen {
            perform(scan.stop(at: time))
            scan.forgiveFailures(at: time)
        }
        if !(new.canListen && new.mayConnect) {
            dials.removeAll()
            if dials.finish(at: time) != nil { actions.append(.hangUp) }
        }
        if old.isDetecting && !new.isDetecting { clear(all: true, at: time) }
    }

    private mutating func beginListening(at time: Seconds) {
        guard scan.started(at: time) else { return }
        (staleAt, newcomers) = (time + Self.shelfLife, nil)
        if conditions.isRecording { actions.append(.recordListening(true)) }
        if peers.count > 0 { nextTick = nextTick ?? time.rounded(.up) }
        dials.prune(at: time)
        cache.sweep(at: time)
    }

    /// Ranges are made on whole seconds, and only on those in which something could have changed.
    private mutating func runClocks(until time: Seconds) -> Bool {
        var didRun = false
        while let tick = nextTick, tick <= time {
            scan.wantsConfirmation = peers.tick(
                at: scan.moment(at: tick), reportsAll: settings.reportsAll, actions: &actions)
            nextTick = scan.isListening(at: tick) && peers.count > 0 ? tick + 1 : nil
            if peers.hasDeparted && nextClear == nil {
                nextClear = ((tick / settings.clearInterval).rounded(.down) + 1) * settings.clearInterval
            }
            didRun = true
        }
        if let due = nextClear, due <= time { clear(all: false, at: time) }
        if let due = staleAt, due <= time {
            peers.markAllStale()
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
