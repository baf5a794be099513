import Identity
import Linux
import Nigh
import Presence
import Systemd

/// This machine as a node of the scheme: keeps the radio doing what the switches and the clients ask.
final class Node {
    var onEvents: ([Event]) -> Void = { _ in }
    var onReport: (Peer) -> Void = { _ in }
    var onMeasurement: (Measurement) -> Void = { _ in }
    var onBeaconsRanged: () -> Void = {}
    var onCrossing: (_ client: String, Region, _ isInside: Bool) -> Void = { _, _, _ in }
    var onLeaseEnd: (_ client: String, _ reason: String) -> Void = { _, _ in }
    var demand: SubscriptionOptions = [] {
        didSet { if demand != oldValue { reconcile() } }
    }

    let credentials: Credentials
    let radio: Radio
    let people: People
    let tokens: TokenSender
    let introducer: Introducer
    let detector: Detector
    let broadcaster: Broadcaster
    let beacons: BeaconSender
    let channels: Channels
    let storage: Storage
    var leases = Leases()
    var places: Places
    var announcedPlaces: [Place] = []
    private(set) var switches: Switches
    private let expiry: Timer
    private var announced: Status?

    init(configuration: Configuration, storage: Storage, radio: Radio) throws {
        let key = try storage.loadOrMakeKey()
        credentials = Credentials(key: key, override: configuration.identifier)
        (self.radio, self.storage) = (radio, storage)
        people = try People(key: key, storage: storage, on: radio.loop)
        tokens = try TokenSender(radio: radio, key: key, storage: storage)
        (introducer, channels) = (Introducer(on: radio.loop), Channels(on: radio.loop))
        beacons = BeaconSender(radio: radio)
        places = Places(configured: configuration.places, stored: try storage.load(StoredPlaces.self) ?? StoredPlaces())
        switches = Switches(
            choices: try storage.load(StoredChoices.self)?.choices ?? .init(), defaults: configuration.switches)
        detector = Detector(
            radio: radio, credentials: credentials, introducer: introducer, settings: configuration.engine)
        broadcaster = Broadcaster(
            radio: radio, credentials: credentials, introducer: introducer, channels: channels,
            powerAtOneMetre: configuration.powerAtOneMetre)
        expiry = Timer(on: radio.loop)
        for (id, correction) in try storage.load(StoredCalibrations.self)?.corrections ?? [:] {
            detector.setCorrection(correction, for: id)
        }

        radio.onChange = { [unowned self] in
            if radio.adapter == nil { channels.radioLost() }
            reconcile()
        }
        radio.onResume = { [detector] in detector.handle(.resumed) }
        radio.onRestart = { [unowned self] in
            detector.bluetoothdRestarted()
            broadcaster.bluetoothdRestarted()
            beacons.bluetoothdRestarted()
            tokens.registration.forget()
        }
        beacons.onChange = { [unowned self] in reconcile() }
        channels.onChange = { [unowned self] in reconcile() }
        detector.onChannelLink = channels.adopt
        tokens.onChange = { [unowned self] in reconcile() }
        broadcaster.onChange = { [unowned self] in reconcile() }
        broadcaster.onIntroduction = { [detector] in detector.handle(.introduced($0, $1)) }
        detector.onBurst = { [unowned self] in reconcile() }
        detector.onNews = { [unowned self] in tell($0, at: $1) }
        adoptPeople()
        expire()
    }

    var reports: [PeerReport] { detector.engine.peers.reports }

    /// Nearest first.
    var presentPeers: [Peer] {
        let now = Clocks.uptime
        return detector.engine.peers.present.map { people.peer($0, at: now) }
            .sorted { ($0.range, $0.distance, $0.id) < ($1.range, $1.distance, $1.id) }
    }

    var listening: Measurement {
        let now = Clocks.uptime
        return Measurement(.listening(detector.engine.isListening(at: now)), uptime: now)
    }

    func startBroadcasting() throws(NighError) {
        try setVisibility(max(switches.lastVisible, .friends), for: nil)
    }

    func setVisibility(_ visibility: Visibility, for duration: Seconds?) throws(NighError) {
        try checkAgainstCap(visibility)
        endLeases(
            thatSend: visibility < .everyone, thatListen: false,
            because:
                "Ended, since Nigh was \(visibility == .none ? "stopped or hidden" : "made visible to friends only").")
        try choose { $0.choose(visibility, until: duration.map { Clocks.uptime + $0 }) }
    }

    func setDetecting(_ isOn: Bool) throws(NighError) {
        endLeases(thatSend: false, thatListen: !isOn, because: "Ended, since Nigh was stopped.")
        try choose { $0.setDetecting(isOn) }
    }

    /// Nil ends a pause.
    func pause(for duration: Seconds?) throws(NighError) {
        endLeases(thatSend: duration != nil, thatListen: false, because: "Ended, since Nigh was paused.")
        try choose { $0.pause(until: duration.map { Clocks.uptime + $0 }) }
    }

    func hold(_ visibility: Visibility, for client: String) throws(NighError) {
        try checkAgainstCap(visibility)
        switches.hold(visibility, for: client)
        reconcile()
    }

    func holdForMeeting(_ isHeld: Bool) {
        // Not a client's name, which starts with a colon. Only a meeting's start takes the hold, so `stop` ends it.
        if !isHeld || introducer.isSeeking { switches.hold(isHeld ? .everyone : nil, for: "meeting") }
        reconcile()
    }

    func forget(_ client: String) {
        introducer.forget(client)
        switches.hold(nil, for: client)
        endLease(of: client)
        reconcile()
    }

    func setCorrection(_ decibels: Double, for id: PeerID) throws(NighError) {
        let (valid, known) = (StoredCalibrations.validCorrections, detector.engine.peers.corrections)
        guard valid.contains(decibels) else {
            throw NighError(
                .invalidArgument, "A correction must be within \(Int(valid.upperBound)) dB, not \(decibels.rounded()).")
        }
        guard known.count < StoredCalibrations.limit || known[id] != nil || decibels == 0 else {
            throw NighError(.limitExceeded, "\(StoredCalibrations.limit) peers are already calibrated.")
        }
        detector.setCorrection(decibels == 0 ? nil : decibels, for: id)
        try storage.store(StoredCalibrations(detector.engine.peers.corrections))
    }

    func checkAgainstCap(_ visibility: Visibility) throws(NighError) {
        guard visibility > switches.defaults.maxVisibility else { return }
        throw NighError(
            .aboveMaxVisibility, "This machine's nighd.conf sets MaxVisibility=\(switches.defaults.maxVisibility).")
    }

    /// The change takes effect first: a full disk must never keep a user on the air.
    private func choose(_ change: (inout Switches) -> Void) throws(NighError) {
        change(&switches)
        expire()
        reconcile()
        try storage.store(StoredChoices(switches.choices))
    }

    private func expire() {
        switches.expire(at: Clocks.uptime)
        guard let next = switches.nextExpiry else { return expiry.cancel() }
        expiry.schedule(at: next) { [unowned self] in
            // Stored, so that setting the clock back cannot revive what has ended.
            do throws(NighError) { try choose { _ in } } catch { Journal.log(.warning, error.description) }
        }
    }

    func reconcile() {
        applyLeases(to: &switches)
        switches.places = places.rules(by: detector.engine.beacons)
        let isVisible = switches.visibility == .everyone
        broadcaster.update(isVisible: isVisible, isDetecting: switches.isDetecting)
        tokens.update(visibility: switches.visibility)
        if beacons.update() && detector.engine.isListening(at: Clocks.uptime) { detector.handle(.makeWay) }
        var conditions = Conditions()
        (conditions.regions, conditions.channelTargets) = (places.regions.union(leases.regions), channels.targets)
        conditions.isDetecting = switches.isDetecting
        conditions.hasRadio = radio.adapter != nil
        conditions.mayConnect = isVisible || demand.contains(.read)
        conditions.wantsSpeed = demand.contains(.fast) || introducer.isSeeking
        conditions.isRecording = demand.contains(.measurements)
        conditions.isAudioPlaying = radio.isAudioPlaying
        conditions.ownTag = broadcaster.tag
        let isSilent = switches.visibility == .none && beacons.clients.isEmpty
        conditions.ownAdvertisingInterval = isSilent ? 0 : radio.advertisingInterval ?? 0
        conditions.ownAdvertsTakeTurns = !isSilent && radio.adapter?.advertsTakeTurns == true
        if detector.engine.conditions.canListen && !conditions.canListen { people.checkpoint() }
        if conditions != detector.engine.conditions { detector.handle(.conditions(conditions)) }
        let status = status
        guard radio.absence != .looking, exchange(&announced, with: status) != status else { return }
        onEvents([Event(.state(status))])
    }

    private func tell(_ news: [Action], at time: Seconds) {
        var (events, sightings) = ([Event](), [PeerReport]())
        for item in news {
            switch item {
            case .announce(let change, let report):
                events.append(Event(.peer(change, people.peer(report, at: time))))
                sightings.append(report)
            case .report(let report): onReport(people.peer(report, at: time))
            case .recordListening(let isOn): onMeasurement(Measurement(.listening(isOn), uptime: time))
            case .record(let id, let reading):
                let correction = detector.engine.peers.corrections[id] ?? 0
                onMeasurement(
                    Measurement(
                        .reading(id: id.text, rssi: reading.rssi, txPower: reading.txPower, correction: correction),
                        uptime: time))
            case .beaconsRanged: onBeaconsRanged()
            case .whereaboutsChanged: whereaboutsChanged()
            case .startScan, .refreshScan, .stopScan, .dial, .hangUp: break
            }
        }
        onEvents(events)
        people.note(sightings)
    }
}
