import Identity
import Presence

/// The real engine, with a model of what the daemon and the radio do for it.
package final class Laptop {
    enum Dialling {
        case connecting(to: Address, deadline: Seconds)
        case reading(Gadget, outcome: DialOutcome, until: Seconds)

        var end: Seconds {
            switch self {
            case .connecting(_, let end), .reading(_, _, let end): end
            }
        }
    }

    /// How others see it.
    package let gadget: Gadget
    package private(set) var engine: Engine
    /// Its controller reports each address once for each start of a scan.
    package var filtersDuplicates = false
    package private(set) var events: [(time: Seconds, change: PeerChange, peer: PeerReport)] = []
    package private(set) var bursts: [ClosedRange<Seconds>] = []
    package private(set) var dials: [(time: Seconds, address: Address)] = []
    /// Sees every action, with its time.
    package var onAction: (Action, Seconds) -> Void = { _, _ in }

    var dialling: Dialling?
    private(set) var scanStart: Seconds?
    private var reported: Set<Address> = []
    private var directory = TokenDirectory()
    private var hasBeaconNews = false

    init(_ gadget: Gadget, settings: Settings, seed: UInt64) {
        self.gadget = gadget
        engine = Engine(ownID: gadget.credentials.id, settings: settings, seed: seed)
    }

    package var foundDevices: [String: Proximity] {
        Dictionary(uniqueKeysWithValues: engine.peers.reports.map { ($0.claim.id.text, $0.range) })
    }
    package var present: [PeerReport] { engine.peers.present }
    package var departures: Int { events.count { $0.change == .left } }

    /// The share of this time spent scanning.
    package func duty(in span: ClosedRange<Seconds>) -> Double {
        bursts.map { $0.clamped(to: span).length }.reduce(0, +) / span.length
    }

    /// Whether the daemon would have sent its ranging clients a list since this was last asked.
    func takeBeaconNews() -> Bool { exchange(&hasBeaconNews, with: false) }

    func forgetHistory() { (events, bursts, dials) = ([], [], []) }

    var nextEvent: Seconds { min(engine.nextWake ?? .infinity, dialling?.end ?? .infinity) }

    package func befriend(_ invitations: [Invitation]) {
        let friendships = gadget.befriend(invitations)
        (directory, engine.friends) = (TokenDirectory(friendships), Set(friendships.map(\.id)))
        gadget.tokens?.isPresent = { [unowned self] in engine.peers.isPresent($0) }
    }

    func hear(_ advert: Advert, at time: Seconds, wallTime: Seconds) {
        guard !filtersDuplicates || reported.insert(advert.address).inserted else { return }
        handle(directory.input(for: advert, at: wallTime + (gadget.tokens?.clockError ?? 0)), at: time)
    }

    func handle(_ input: Input, at time: Seconds) {
        for action in engine.handle(input, at: time) {
            onAction(action, time)
            switch action {
            case .startScan:
                (scanStart, reported) = (time, [])
                handle(.scanStarted, at: time)
            case .refreshScan: reported = []
            case .stopScan: if let start = scanStart.take() { bursts.append(start...time) }
            case .dial(let address, _):
                dials.append((time, address))
                dialling = .connecting(to: address, deadline: time + Engine.dialDeadline)
            case .hangUp: dialling = nil
            case .announce(let change, let peer): events.append((time, change, peer))
            case .report, .record, .recordListening, .whereaboutsChanged: break
            case .beaconsRanged: hasBeaconNews = true
            }
        }
    }
}

extension ClosedRange<Seconds> {
    package var length: Seconds { upperBound - lowerBound }
}
