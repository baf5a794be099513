import BlueZ
import DBus
import Linux
import Nigh
import Presence
import Systemd

/// Looks at the daemon, bluetoothd and the kernel. It asks each itself, so it works when the daemon does not.
struct Examination {
    private let mainConf: MainConf
    private let command: BluetoothdCommand?
    private let adapter: Result<Adapter, Unavailability>
    private let daemon: Result<Status, NighError>

    init(for editor: BlueZEditor) async throws {
        mainConf = MainConf(path: editor.mainConf)
        command = editor.isLive ? .running : nil
        adapter = try Self.findAdapter()
        do { daemon = .success(try await NighClient().status()) } catch let error as NighError {
            daemon = .failure(error)
        }
    }

    var findings: [Finding] { [adapterFinding, rfkill] + blueZFindings + pairingFindings + daemonFindings }

    private static func findAdapter() throws -> Result<Adapter, Unavailability> {
        let loop = try EventLoop()
        guard let connection = try? Connection(address: ThisProcess.environment("NIGH_BUS"), on: loop) else {
            return .failure(.noBluetoothd)
        }
        return Bluetoothd.firstAdapter(on: connection)
    }

    private var adapterFinding: Finding {
        switch adapter {
        case .failure(let cause): Finding("adapter", cause.cause, remedy: cause.remedy)
        case .success(let adapter):
            Finding(
                "adapter",
                "\(adapter.name) is on. "
                    + (adapter.sendsAdvertsSideBySide
                        ? "It has extended advertising."
                        : "It has no extended advertising, so others must connect once to learn its ID."))
        }
    }

    private var rfkill: Finding {
        func holds(_ value: String, in path: String) -> Bool { (try? Files.read(path)) == value + "\n" }
        let switches = ((try? Files.entries(of: "/sys/class/rfkill")) ?? []).filter {
            holds("bluetooth", in: $0 + "/type")
        }
        if (try? adapter.get()) != nil { return Finding("rfkill", "The adapter is not blocked.") }
        if switches.contains(where: { holds("1", in: $0 + "/hard") }) {
            return Finding(
                "rfkill", "A hardware switch blocks Bluetooth.",
                remedy: "Use the laptop's wireless switch or key, or its firmware settings.")
        }
        guard switches.contains(where: { holds("1", in: $0 + "/soft") }) else {
            return Finding("rfkill", "Bluetooth is not blocked.")
        }
        return Finding("rfkill", Unavailability.blocked.cause, remedy: Unavailability.blocked.remedy)
    }

    private var blueZFindings: [Finding] {
        guard let adapter = try? adapter.get() else { return [] }
        let oldestTried = 66
        let version =
            switch adapter.blueZMinorVersion {
            case nil: Finding("bluez", "BlueZ does not tell its version.")
            case let minor? where minor < oldestTried:
                Finding(
                    "bluez", "BlueZ is 5.\(minor).",
                    remedy: "Nigh is tested from 5.\(oldestTried) on; upgrade if you can.")
            case let minor?: Finding("bluez", "BlueZ is 5.\(minor).")
            }
        // The daemon read main.conf when bluetoothd did, so it is not misled by a later edit.
        let reported = (try? daemon.get())?.activity.flatMap {
            $0.advertisingInterval > 0 ? $0.advertisingInterval : nil
        }
        let interval = reported ?? Int((mainConf.advertisingInterval(on: adapter) * 1000).rounded())
        guard Seconds(interval) / 1000 > 1.5 * Scheme.advertisingInterval else {
            return [version, Finding("interval", "Adverts go out every \(interval) ms.")]
        }
        let finding =
            "Adverts go out only every \(interval) ms, since this BlueZ ignores the interval that Nigh asks for."
        return [version, Finding("interval", finding + " Others are slow to find you.", offering: .advertiseOftener)]
    }

    private var pairingFindings: [Finding] {
        guard case .success = adapter else { return [] }
        guard mainConf.exploresInboundDevices, command?.readsBatteries != false else {
            return [Finding("pairing", "An iPhone that connects to this machine is not asked to pair.")]
        }
        let finding =
            "bluetoothd reads the battery level of each device that connects to this machine, so iPhones ask to pair."
            + " ReverseServiceDiscovery=false would stop that, but can leave LE mice and keyboards dead when they reconnect."
        guard let command else {
            return [Finding("pairing", finding, remedy: "Start bluetoothd with --noplugin=battery,midi.")]
        }
        return [Finding("pairing", finding, offering: .stopReadingBatteries(command))]
    }

    private var daemonFindings: [Finding] {
        switch daemon {
        case .failure(let error) where error.kind == .notAuthorized:
            return [Finding("access", "This account may not use Nigh.", remedy: error.description)]
        case .failure:
            let remedy = "Install Nigh if need be, then see: systemctl status nighd"
            return [Finding("daemon", "nighd does not answer.", remedy: remedy)]
        case .success(let status):
            let seeing =
                status.state == .running
                ? Finding("seeing", "\(status.reason) \(status.activity?.scanReason ?? "")")
                : Finding("seeing", "Nigh is \(status.state), so it sees nobody.", remedy: status.reason)
            let remedy = status.visibility == .none ? "To be seen, run: nighctl start" : status.onAirReason
            let seen =
                status.isOnAir
                ? Finding("being seen", status.onAirReason)
                : Finding("being seen", "Nobody can see this machine.", remedy: remedy)
            return [Finding("access", "nighd answers, and this account may use it."), seeing, seen]
        }
    }
}

extension Finding {
    fileprivate init(_ check: String, _ finding: String, offering fix: Fix) {
        self.init(check, finding, remedy: "\(fix.offer) Run: sudo nighctl doctor --fix", fix: fix)
    }
}
