import BlueZ
import DBus
import Identity
import Linux
import Presence
import Systemd

/// Runs the engine on the real clock and radio.
final class Detector {
    /// What the engine has to tell, and the time of it.
    var onNews: ([Action], Seconds) -> Void = { _, _ in }
    /// A scan burst began or failed to.
    var onBurst: () -> Void = {}

    /// A link that was dialled for a channel has proved its peer.
    var onChannelLink: (SocketLink, Tag, Claim) -> Void = { _, _, _ in }
    var credentials: Credentials

    private(set) var engine: Engine
    private(set) var scanError: BusError?

    private let radio: Radio
    private let introducer: Introducer
    private let discovery: Discovery
    private let wake: Timer
    private let deadline: Timer
    private var wakeTime: Seconds?
    private var directory = TokenDirectory()
    /// A `Dial`, or a meeting's link.
    private var dial: AnyObject?
    private var dialNumber = 0
    private var inputs: [Input] = []
    private var isHandling = false

    init(radio: Radio, credentials: Credentials, introducer: Introducer, settings: Settings) {
        (self.radio, self.credentials, self.introducer) = (radio, credentials, introducer)
        engine = Engine(ownID: credentials.id, settings: settings, seed: .random(in: 0 ... .max))
        discovery = Discovery(radio.bluetoothd)
        (wake, deadline) = (Timer(on: radio.loop), Timer(on: radio.loop))
        radio.bluetoothd.onAdvert = { [unowned self] device in
            guard device.adapter == radio.adapter?.path else { return }
            handle(directory.input(for: device.advert, at: Clocks.wall))
        }
    }

    func bluetoothdRestarted() { discovery.forget() }

    func setFriendships(_ friendships: [Friendship]) {
        (directory, engine.friends) = (TokenDirectory(friendships), Set(friendships.map(\.id)))
    }

    func setCorrection(_ correction: Double?, for id: PeerID) { engine.setCorrection(correction, for: id) }

    /// Carrying out an action can bring another input; it waits its turn, so that actions stay in order.
    func handle(_ input: Input) {
        inputs.append(input)
        guard !exchange(&isHandling, with: true) else { return }
        while !inputs.isEmpty {
            let time = Clocks.uptime
            let news = engine.handle(inputs.removeFirst(), at: time).filter { !perform($0) }
            if !news.isEmpty { onNews(news, time) }
        }
        isHandling = false
        guard exchange(&wakeTime, with: engine.nextWake) != engine.nextWake else { return }
        guard let wakeTime else { return wake.cancel() }
        wake.schedule(at: wakeTime) { [unowned self] in
            self.wakeTime = nil
            handle(.wake)
        }
    }

    /// Returns false for an action that is news, and not for the radio.
    private func perform(_ action: Action) -> Bool {
        switch action {
        case .startScan: startScan()
        case .refreshScan: discovery.refresh()
        case .stopScan: discovery.stop()
        case .dial(let address, let purpose): startDial(to: address, for: purpose)
        case .hangUp: hangUp()
        case .announce, .report, .record, .recordListening, .beaconsRanged, .whereaboutsChanged: return false
        }
        return true
    }

    private func startScan() {
        guard let adapter = radio.adapter else { return handle(.scanFailed) }
        discovery.start(on: adapter) { [unowned self] error in
            scanError = error
            handle(error == nil ? .scanStarted : .scanFailed)
            onBurst()
        }
    }

    private func startDial(to address: Address, for purpose: DialPurpose) {
        deadline.schedule(after: Engine.dialDeadline) { [unowned self] in endDial(.unreachable) }
        discovery.stop { [unowned self, number = dialNumber] in
            guard number == dialNumber else { return }
            guard let adapter = radio.adapter, let ownAddress = adapter.address,
                let link = radio.bluetoothd.openLink(to: address, on: adapter, through: radio.kernel)
            else { return endDial(.unreachable) }
            switch purpose {
            case .meet:
                dial = link
                introducer.dial(over: link) { [unowned self] in endDial(.refused) }
            case .readID, .tradeProofs:
                let introduction = engine.conditions.ownTag == nil ? nil : (credentials, ownAddress)
                let dial = Dial(over: link, to: address, introducing: introduction) { [unowned self] in endDial($0) }
                self.dial = dial
                dial.begin(isNode: purpose == .tradeProofs)
            case .openChannel(let tag):
                // A link that is bluetoothd's may end at any time.
                guard let link = link as? SocketLink else { return endDial(.unreachable) }
                let dial = Dial(over: link, to: address, introducing: (credentials, ownAddress)) { [unowned self] in
                    endDial($0)
                    if case .identified(let claim) = $0 { onChannelLink(link, tag, claim) }
                }
                self.dial = dial
                dial.begin(isNode: true)
            }
        }
    }

    private func endDial(_ outcome: DialOutcome) {
        hangUp()
        handle(.dialEnded(outcome))
    }

    private func hangUp() {
        dialNumber += 1
        dial = nil
        deadline.cancel()
    }
}
