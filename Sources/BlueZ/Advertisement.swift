import DBus
import Linux
import Presence

/// One advert of ours.
public final class Advertisement {
    public enum Kind {
        /// From the adapter's own address, listing this service.
        case connectable(service: UUID128)
        /// From a random address.
        case broadcast
    }

    public let registration: Registration
    public private(set) var payload: [UInt8] = []

    private let kind: Kind
    private let company: UInt16
    private let path: ObjectPath
    private unowned let bluetoothd: Bluetoothd
    private var wasDiscoverable = false
    private var areFlagsStale = false

    public init(_ kind: Kind, company: UInt16 = Scheme.company, at path: ObjectPath, of bluetoothd: Bluetoothd) {
        (self.kind, self.company, self.path, self.bluetoothd) = (kind, company, path, bluetoothd)
        registration = Registration("Advertisement", at: path, with: Names.advertisingManager, of: bluetoothd)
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

    /// A connectable advert's flags depend on whether the adapter is discoverable, but BlueZ does not revise them.
    /// Call it whenever the adapter or the registration changes.
    public func keepFlags(for adapter: Adapter) {
        areFlagsStale =
            exchange(&wasDiscoverable, with: adapter.isDiscoverable) != adapter.isDiscoverable || areFlagsStale
        guard areFlagsStale, registration.isSettled else { return }
        areFlagsStale = false
        // By way of false, since 5.82 drops flags that come out as they were.
        for value in [false, true] { announce(["Discoverable": .bool(value)]) }
    }

    private func announcePayload() { announce(properties.filter { $0.key == "ManufacturerData" }) }

    /// Of one property, since bluetoothd starts a refresh for each.
    private func announce(_ change: Properties) {
        let service = bluetoothd.service
        guard let owner = service.owner, !bluetoothd.isLeaving else { return }
        registration.refreshes.begin(at: Clocks.uptime)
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
