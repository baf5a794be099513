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
    private(set) var switches: Switches

    private let storage: Storage
    private let expiry: Timer
    private var announced: Status?

    init(configuration: Configuration, storage: Storage, radio: Radio) throws {
        let key = try storage.loadOrMakeKey()
        credentials = Credentials(key: key, override: configuration.identifier)
        (self.radio, self.storage) = (radio, storage)
        people = try People(key: key, storage: storage, on: radio.loop)
        tokens = try TokenSender(radio: radio, key: key, storage: storage)
        introducer = Introducer(on: radio.loop)
        switches = Switches(
            choices: try storage.load(StoredChoices.self)?.choices ?? .init(), defaults: configuration.switches)
        detector = Detector(
            radio: radio, credentials: credentials, introducer: introducer, settings: configuration.engine)
        broadcaster = Broadcaster(
            radio: radio, credentials: credentials, introducer: introducer,
            powerAtOneMetre: configuration.powerAtOneMetre)
        expiry = Timer(on: radio.loop)
        for (id, correction) in try storage.load(StoredCalibrations.self)?.corrections ?? [:] {
            detector.setCorrection(correction, for: id)
        }

        radio.onChange = { [unowned self] in reconcile() }
        radio.onResume = { [detector] in detector.handle(.resumed) }
        radio.onRestart = { [unowned self] in
            detector.bluetoothdRestarted()
            broadcaster.bluetoothdRestarted()
            tokens.registration.forget()
        }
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
        try choose { $0.choose(visibility, until: duration.map { Clocks.uptime + $0 }) }
    }

    func setDetecting(_ isOn: Bool) throws(NighError) { try choose { $0.setDetecting(isOn) } }

    /// Nil ends a pause.
    func pause(for duration: Seconds?) throws(NighError) {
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

    func releaseHold(of client: String) {
        introducer.forget(client)
        let before = switches
        switches.hold(nil, for: client)
        if switches != before { reconcile() }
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

    private func checkAgainstCap(_ visibility: Visibility) throws(NighError) {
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
        let isVisible = switches.visibility == .everyone
        broadcaster.update(isVisible: isVisible, isDetecting: switches.isDetecting)
        tokens.update(visibility: switches.visibility)
        var conditions = Conditions()
        conditions.isDetecting = switches.isDetecting
        conditions.hasRadio = radio.adapter != nil
        conditions.mayConnect = isVisible || demand.contains(.read)
        conditions.wantsSpeed = demand.contains(.fast) || introducer.isSeeking
        conditions.isRecording = demand.contains(.measurements)
        conditions.isAudioPlaying = radio.isAudioPlaying
        conditions.ownTag = broadcaster.tag
        conditions.ownAdvertisingInterval = switches.visibility == .none ? 0 : radio.advertisingInterval ?? 0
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
            case .startScan, .refreshScan, .stopScan, .dial, .hangUp: break
            }
        }
        onEvents(events)
        people.note(sightings)
    }
}
