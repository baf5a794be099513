import DBus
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
    private let service: RemoteService

    public init(_ kind: Kind, company: UInt16 = Scheme.company, at path: ObjectPath, of bluetoothd: Bluetoothd) {
        (self.kind, self.company, self.path, service) = (kind, company, path, bluetoothd.service)
        registration = Registration("Advertisement", at: path, with: Names.advertisingManager, of: bluetoothd)
        var interface = Interface(Names.advertisement) { [unowned self] in properties }
        interface.add(Member("Release")) { [unowned self] call, _ in
            call.reply()
            registration.released()
        }
        service.connection.objects[path] = [interface]
        bluetoothd.ownAdverts.append(registration)
    }

    /// A change in place is quick, and brings a broadcast a new address; but its first packet may come from the old.
    public func show(_ new: [UInt8], inPlace: Bool = false) {
        guard exchange(&payload, with: new) != new else { return }
        if inPlace && registration.isSettled { announceChange() } else { registration.renew() }
    }

    /// Empties it at once, which withdrawing it cannot always do.
    public func blank() {
        guard !exchange(&payload, with: []).isEmpty else { return }
        if registration.isHeld { announceChange() }
        registration.renew()
    }

    private func announceChange() {
        guard let owner = service.owner else { return }
        registration.noteRefresh()
        let changed = properties.filter { $0.key == "ManufacturerData" }
        service.connection.send(Message.propertiesChanged(path, Names.advertisement, changed).addressed(to: owner))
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
