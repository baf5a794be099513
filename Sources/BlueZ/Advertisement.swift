import DBus
import Linux
import Presence
import Systemd

/// One advert of ours.
public final class Advertisement {
    public enum Kind {
        /// From the adapter's own address, listing this service.
        case connectable(service: UUID128)
        /// From a random address.
        case broadcast
    }

    /// Discoverability can change several times in a row, and a withdrawal must not meet one of those refreshes.
    private static let flagsDelay: Seconds = 2

    public let registration: Registration
    public private(set) var payload: [UInt8] = []

    private let kind: Kind
    private let company: UInt16
    private let path: ObjectPath
    private unowned let bluetoothd: Bluetoothd
    private let flagsWait: Timer
    private var wasDiscoverable = false

    public init(_ kind: Kind, company: UInt16 = Scheme.company, at path: ObjectPath, of bluetoothd: Bluetoothd) {
        (self.kind, self.company, self.path, self.bluetoothd) = (kind, company, path, bluetoothd)
        registration = Registration("Advertisement", at: path, with: Names.advertisingManager, of: bluetoothd)
        flagsWait = Timer(on: bluetoothd.service.connection.loop)
        var interface = Interface(Names.advertisement) { [unowned self] in properties }
        interface.add(Member("Release")) { [unowned self] call, _ in
            call.reply()
            registration.released()
        }
        // bluetoothd hands back the controller's choice once it is done with a refresh. Nothing else shows that.
        interface.setters["TxPower"] = { [unowned self] _ in registration.refreshConfirmed() }
        bluetoothd.service.connection.objects[path] = [interface]
        bluetoothd.ownAdverts.append(registration)
    }

    /// bluetoothd has yet to pass the last change on, and another would only queue behind it.
    public var isBehind: Bool { registration.refreshes.areOutstanding(at: Clocks.uptime) }

    /// A change in place is quick, and brings a broadcast a new address; but its first packet may come from the old.
    public func show(_ new: [UInt8], inPlace: Bool = false) {
        guard exchange(&payload, with: new) != new else { return }
        if inPlace && registration.isSettled { announcePayload() } else { registration.renew() }
    }

    /// Empties it at once, which withdrawing it cannot always do.
    public func blank() {
        guard !exchange(&payload, with: []).isEmpty else { return }
        if registration.isHeld { announcePayload() }
        registration.renew()
    }

    /// A connectable advert's flags depend on whether the adapter is discoverable, but BlueZ works them out only once.
    /// Call it whenever the adapter changes.
    public func keepFlags(for adapter: Adapter) {
        let hasChanged = exchange(&wasDiscoverable, with: adapter.isDiscoverable) != adapter.isDiscoverable
        guard hasChanged, !registration.isWithdrawn else { return }
        flagsWait.schedule(after: Self.flagsDelay) { [unowned self] in registration.renew() }
    }

    /// That property alone, since bluetoothd starts a refresh for each.
    private func announcePayload() {
        let service = bluetoothd.service
        guard let owner = service.owner, !bluetoothd.isLeaving else { return }
        registration.refreshes.begin(at: Clocks.uptime)
        let change = properties.filter { $0.key == "ManufacturerData" }
        service.connection.send(Message.propertiesChanged(path, Names.advertisement, change).addressed(to: owner))
    }

    private var properties: Properties {
        let interval = Value.uint32(UInt32(Scheme.advertisingInterval * 1000))
        var properties: Properties = [
            "Type": .string("broadcast"), "MinInterval": interval, "MaxInterval": interval,
            "ManufacturerData": .array(
                of: "{qv}", payload.isEmpty ? [] : [.entry(.uint16(company), .variant(.bytes(payload)))]),
        ]
        if case .connectable(let service) = kind {
            properties["Type"] = .string("peripheral")
            properties["ServiceUUIDs"] = .strings([service.text.lowercased()])
            // This sets the flags that tell other stacks to use LE, and not to page us over classic Bluetooth.
            properties["Discoverable"] = .bool(true)
        }
        return properties
    }
}
