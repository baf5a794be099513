import DBus
import Linux
import Presence
import Systemd

/// Discovery sessions, and the adverts that they bring.
package final class FakeDiscovery {
    /// The scan says that it runs, but hears nothing until it is stopped.
    package var isStuck = false
    package private(set) var lastFilter = Properties()
    /// On the uptime clock.
    package private(set) var starts: [Seconds] = []

    /// Adverts that fall due within this long of each other are sent together.
    private static let resolution: Seconds = 0.001

    private static let deviceLifetime: Seconds = 30

    private unowned let adapter: FakeAdapter
    private let timer: Timer
    private var sessions: Set<String> = []
    private var reported: Set<Address> = []
    private var lastExpiry: Seconds = 0

    init(of adapter: FakeAdapter) {
        self.adapter = adapter
        timer = Timer(on: adapter.host.loop)
    }

    package var isScanning: Bool { !sessions.isEmpty }

    func addMethods(to interface: inout Interface) {
        interface.add(Member("SetDiscoveryFilter", in: ["filter": "a{sv}"])) {
            [unowned self] call, arguments throws(BusError) in
            guard adapter.isPowered else { throw .blueZ("NotReady") }
            (lastFilter, reported) = (arguments[0].properties ?? [:], [])
            call.reply()
        }
        interface.add(Member("StartDiscovery")) { [unowned self] call, _ throws(BusError) in
            guard adapter.isPowered else { throw .blueZ("NotReady") }
            guard sessions.insert(call.sender).inserted else { throw .blueZ("InProgress") }
            call.reply()
            adapter.announce("Discovering", true)
            starts.append(Clocks.uptime)
            adapter.host.air.skip(to: Clocks.uptime)
            listen()
        }
        interface.add(Member("StopDiscovery")) { [unowned self] call, _ throws(BusError) in
            guard sessions.contains(call.sender) else { throw .blueZ("Failed", "No discovery started") }
            call.reply()
            forget(call.sender)
        }
    }

    func forget(_ client: String) {
        if sessions.remove(client) != nil && sessions.isEmpty { reset() }
    }

    func reset() {
        (sessions, reported, isStuck) = ([], [], false)
        timer.cancel()
        adapter.announce("Discovering", false)
        adapter.removeDevices { !$0.isConnectable }
        for device in adapter.devices.values { device.invalidateRSSI() }
    }

    private func listen() {
        let (now, host) = (Clocks.uptime, adapter.host)
        // BlueZ 5.87 crashes at the first advert that it checks against a filter by UUID.
        guard host.quirks.blueZMinorVersion != 87 || lastFilter["UUIDs"] == nil else { return host.stopBluetoothd() }
        host.air.transmit(at: now) { gadget, advert, _ in
            guard !isStuck, let rssi = gadget.metres.flatMap(host.air.rssi),
                !host.quirks.filtersDuplicates || reported.insert(advert.address).inserted
            else { return }
            var heard = advert
            heard.rssi = rssi
            if let known = adapter.devices[advert.address] {
                known.hear(heard)
            } else {
                _ = adapter.device(for: heard, of: gadget)
            }
        }
        if now - lastExpiry >= 1 {
            lastExpiry = now
            adapter.removeDevices { $0.isTemporary && now - $0.lastHeard > Self.deviceLifetime }
        }
        let next = min(host.air.nextTransmission ?? .infinity, now + 0.1)
        timer.schedule(at: max(next, now + Self.resolution)) { [unowned self] in listen() }
    }
}
