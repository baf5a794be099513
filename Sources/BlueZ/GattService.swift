import DBus
import Presence

/// A primary GATT service of ours.
public final class GattService {
    public struct Characteristic {
        let uuid: UUID128
        let notifies: Bool
        let read: (Address) -> [UInt8]?
        let write: ((Address, [UInt8]) -> Bool)?

        /// `read` is called for each piece of a long read. Nil, or false from `write`, refuses the request.
        public init(
            _ uuid: UUID128, notifies: Bool = false, read: @escaping (Address) -> [UInt8]?,
            write: ((Address, [UInt8]) -> Bool)? = nil
        ) {
            (self.uuid, self.notifies, self.read, self.write) = (uuid, notifies, read, write)
        }
    }

    public let registration: Registration
    public var onUse: (Address) -> Void = { _ in }

    private let bluetoothd: Bluetoothd
    private var paths: [UUID128: ObjectPath] = [:]

    /// The characteristics get their handles in this order.
    public init(_ uuid: UUID128, _ characteristics: [Characteristic], at root: ObjectPath, of bluetoothd: Bluetoothd) {
        self.bluetoothd = bluetoothd
        registration = Registration("Application", at: root, with: Names.gattManager, of: bluetoothd)
        let (objects, path) = (bluetoothd.service.connection.objects, root.appending("service"))
        objects[root] = [objects.objectManager(for: root)]
        objects[path] = [
            Interface(Names.gattService) { ["UUID": .string(uuid.text.lowercased()), "Primary": .bool(true)] }
        ]
        for (number, characteristic) in characteristics.enumerated() {
            let own = path.appending("char\(number)")
            (paths[characteristic.uuid], objects[own]) = (own, [interface(for: characteristic, in: path)])
        }
    }

    /// It reaches every device that has subscribed, so it carries nothing.
    public func ring(_ characteristic: UUID128) {
        guard let path = paths[characteristic], let owner = bluetoothd.service.owner else { return }
        bluetoothd.service.connection.send(
            Message.propertiesChanged(path, Names.characteristic, ["Value": .bytes([0])]).addressed(to: owner))
    }

    private func interface(for characteristic: Characteristic, in service: ObjectPath) -> Interface {
        let flags = Value.strings(
            ["read"] + (characteristic.write == nil ? [] : ["write"]) + (characteristic.notifies ? ["notify"] : []))
        var interface = Interface(Names.characteristic) {
            ["UUID": .string(characteristic.uuid.text.lowercased()), "Service": .path(service), "Flags": flags]
        }
        interface.add(.readValue) { [unowned self] call, arguments throws(BusError) in
            let (address, offset) = try request(arguments[0])
            guard let value = characteristic.read(address) else { throw Self.refusal("NotPermitted") }
            guard (0...value.count).contains(offset) else { throw Self.refusal("InvalidOffset") }
            call.reply(.bytes(Array(value[offset...])))
        }
        interface.add(.writeValue) { [unowned self] call, arguments throws(BusError) in
            let (address, offset) = try request(arguments[1])
            guard offset == 0, characteristic.write?(address, arguments[0].bytes ?? []) == true else {
                throw Self.refusal("NotPermitted")
            }
            call.reply()
        }
        for name in characteristic.notifies ? ["StartNotify", "StopNotify"] : [] {
            interface.add(Member(name)) { call, _ in call.reply() }
        }
        return interface
    }

    private func request(_ options: Value) throws(BusError) -> (Address, offset: Int) {
        guard let path = options.properties?["device"]?.path else { throw Self.refusal("Failed") }
        // A request can overtake the signal that describes its device; the path then tells the address.
        let spelled = String(path.description.suffix(17).map { $0 == "_" ? ":" : $0 })
        guard let address = bluetoothd.devices[path]?.address ?? Address(spelled, isRandom: false) else {
            throw Self.refusal("Failed")
        }
        onUse(address)
        return (address, options.properties?["offset"]?.integer ?? 0)
    }

    private static func refusal(_ name: String) -> BusError { BusError(name: "org.bluez.Error." + name, message: "") }
}

extension Member {
    public static let readValue = Member("ReadValue", in: ["options": "a{sv}"], out: ["value": "ay"])
    public static let writeValue = Member("WriteValue", in: ["value": "ay", "options": "a{sv}"])
}
