import BlueZ
import DBus
import Linux
import Presence
import Systemd

/// Ways in which real adapters and versions of BlueZ differ, or go wrong.
package struct Quirks {
    package var blueZMinorVersion = 82
    package var hasExtendedAdvertising = true
    /// The controller reports each address once for each start of a scan.
    package var filtersDuplicates = false
    /// This many of the next calls of each method fail.
    package var failures: [String: Int] = [:]

}

/// Stands in for all that nighd talks to on a laptop: bluetoothd, the kernel's Bluetooth sockets, and logind.
package final class StandIn {

    package let address: Address
    package let air: Air
    package var quirks = Quirks()
    /// How often each method was called, over all of bluetoothd's lives.
    package private(set) var calls: [String: Int] = [:]
    package private(set) var adapter: FakeAdapter?

    package let management: FakeManagement

    let loop: EventLoop
    let kernel: FakeKernel
    private let busAddress: String
    private let logind: Connection
    private var bluetoothd: Connection?

    /// `folder` is the one to give to `nighd --simulated-radio`. `number` tells it from other stand-ins.
    package init(on loop: EventLoop, busAddress: String, folder: String, number: Int = 0) throws {
        (address, air) = (
            Address(number: 0x00AA_0000_0001 + UInt64(number), isRandom: false), Air(seed: 1 + UInt64(number))
        )
        (self.loop, self.busAddress) = (loop, busAddress)
        management = try FakeManagement(folder: folder, on: loop)
        air.wallOffset = Clocks.wall - Clocks.uptime
        kernel = try FakeKernel(folder: folder, air: air, address: address, on: loop)
        logind = try Connection(address: busAddress, on: loop)
        logind.own("org.freedesktop.login1") { _ in }
    }

    /// The address of each ATT socket so far, in wire order.
    package var dialled: [[UInt8]] { kernel.dialled }
    package var openLinks: Int { kernel.openLinks }
    package var mostLinksAtOnce: Int { kernel.mostLinksAtOnce }

    package func startBluetoothd(withAdapter: Bool = true, then done: @escaping () -> Void = {}) throws {
        let connection = try Connection(address: busAddress, on: loop)
        bluetoothd = connection
        connection.objects["/"] = [connection.objects.objectManager(for: "/")]
        connection.objects.gate = { [unowned self] call, proceed in
            let member = call.message.member
            calls[member, default: 0] += 1
            guard quirks.failures[member] ?? 0 > 0 else { return proceed() }
            quirks.failures[member]? -= 1
            if member == "StopDiscovery" { adapter?.discovery.forget(call.sender) }
            call.fail(.blueZ(member.hasSuffix("Discovery") ? "InProgress" : "Failed", "the controller refused"))
        }
        connection.watchOwners { [unowned self] name, owner in if owner == nil { adapter?.forget(name) } }
        connection.listen(to: []) { [unowned self] signal in
            if signal.arguments.first == .string(Names.characteristic) { adapter?.registrar.notify() }
            guard let changed = signal.arguments[at: 1]?.properties, signal.arguments[0] == .string(Names.advertisement)
            else { return }
            adapter?.registrar.change(signal.path, changed)
        }
        if withAdapter { plugIn("hci0") }
        connection.own(Names.service) { _ in done() }
    }

    /// As in a crash, it announces no removals.
    package func stopBluetoothd() { (adapter, bluetoothd) = (nil, nil) }

    package func plugIn(_ name: String, isPowered: Bool = true) {
        adapter = bluetoothd.map { FakeAdapter(name, isPowered: isPowered, on: $0, of: self) }
    }

    package func unplug() {
        adapter.take()?.remove()
        kernel.dropLinks()
    }

    package func setAsleep(_ isAsleep: Bool) {
        logind.send(
            .signal("/org/freedesktop/login1", "org.freedesktop.login1.Manager", "PrepareForSleep", [.bool(isAsleep)]))
    }
}

extension BusError {
    static func blueZ(_ name: String, _ message: String = "") -> BusError {
        BusError(name: "org.bluez.Error." + name, message: message)
    }
}

extension Connection {
    func publish(_ path: ObjectPath, _ interfaces: [Interface]) {
        objects[path] = interfaces
        send(.signal("/", Standard.objectManager, "InterfacesAdded", [.path(path), objects.describe(path)]))
    }

    func withdraw(_ path: ObjectPath) {
        guard let interfaces = exchange(&objects[path], with: nil) else { return }
        send(
            .signal("/", Standard.objectManager, "InterfacesRemoved", [.path(path), .strings(interfaces.map(\.name))]))
    }
}
