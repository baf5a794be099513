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
    public var payload: [UInt8] = [] {
        didSet { if payload != oldValue { registration.renew() } }
    }

    public init(_ kind: Kind, at path: ObjectPath, of bluetoothd: Bluetoothd) {
        registration = Registration("Advertisement", at: path, with: Names.advertisingManager, of: bluetoothd)
        var interface = Interface(Names.advertisement) { [unowned self] in properties(kind) }
        interface.add(Member("Release")) { [unowned self] call, _ in
            call.reply()
            registration.released()
        }
        bluetoothd.service.connection.objects[path] = [interface]
    }

    private func properties(_ kind: Kind) -> Properties {
        let interval = Value.uint32(UInt32(Scheme.advertisingInterval * 1000))
        var properties: Properties = [
            "Type": .string("broadcast"), "MinInterval": interval, "MaxInterval": interval,
            "ManufacturerData": .array(of: "{qv}", [.entry(.uint16(Scheme.company), .variant(.bytes(payload)))]),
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
