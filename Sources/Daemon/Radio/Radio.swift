import BlueZ
import DBus
import Presence
import Systemd

/// The adapter that we may use just now, or why there is none.
final class Radio {
    enum Absence: Equatable, CustomStringConvertible {
        case looking
        case asleep
        case unavailable(Unavailability)

        var description: String {
            switch self {
            case .looking: "Waiting for the Bluetooth service to answer."
            case .asleep: "The machine is going to sleep."
            case .unavailable(let cause): cause.description
            }
        }
    }

    let bluetoothd: Bluetoothd
    let kernel: any Kernel
    let loop: EventLoop
    var onChange: () -> Void = {}
    var onRestart: () -> Void = {}
    var onResume: () -> Void = {}

    private(set) var adapter: Adapter?
    private(set) var absence: Absence? = .looking

    private let wantedAdapter: String?
    private let logind: RemoteService
    private var mainConf: MainConf
    private var isAsleep = false
    private var onKnown: (() -> Void)?
    private lazy var patience = Timer(on: loop)

    init(on connection: Connection, kernel: any Kernel, adapter: String?) {
        (self.kernel, loop, wantedAdapter) = (kernel, connection.loop, adapter)
        bluetoothd = Bluetoothd(on: connection)
        mainConf = MainConf(path: kernel.mainConfPath)
        logind = RemoteService("org.freedesktop.login1", signals: ["member='PrepareForSleep'"], on: connection)
        logind.onSignal = { [unowned self] in setAsleep($0.arguments.first == .bool(true)) }
        logind.onOwnerChange = { [unowned self] in setAsleep(false) }
        bluetoothd.onChange = { [unowned self] in choose() }
        bluetoothd.onRestart = { [unowned self] in
            mainConf = MainConf(path: kernel.mainConfPath)
            onRestart()
        }
    }

    var advertisingInterval: Seconds? { adapter.map(mainConf.advertisingInterval) }

    /// Calls on a headset never show on BlueZ's bus, only as links.
    var isAudioPlaying: Bool {
        bluetoothd.isAudioPlaying || adapter.map(kernel.links)?.contains { $0.bearer == .voice } == true
    }

    /// Calls back once, when bluetoothd has answered or has had two seconds to.
    func whenKnown(_ action: @escaping () -> Void) {
        onKnown = action
        patience.schedule(after: 2) { [unowned self] in onKnown.take()?() }
    }

    private func setAsleep(_ isNowAsleep: Bool) {
        guard exchange(&isAsleep, with: isNowAsleep) != isNowAsleep else { return }
        if !isAsleep { onResume() }
        choose()
    }

    private func choose() {
        switch bluetoothd.chooseAdapter(named: wantedAdapter, keeping: adapter?.path) {
        case _ where isAsleep: (adapter, absence) = (nil, .asleep)
        case _ where !bluetoothd.isLoaded: (adapter, absence) = (nil, .looking)
        case .failure(let cause): (adapter, absence) = (nil, .unavailable(cause))
        case .success(let chosen):
            if let adapter, adapter.path != chosen.path {
                // Whatever ran on the old adapter is wound up first.
                (self.adapter, absence) = (nil, .looking)
                onChange()
            }
            (adapter, absence) = (chosen, nil)
        }
        onChange()
        if absence != .looking { onKnown.take()?() }
    }
}
