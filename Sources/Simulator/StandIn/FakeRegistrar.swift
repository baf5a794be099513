import BlueZ
import DBus
import Presence

/// The adverts and the GATT application that clients register. Like BlueZ, it reads their objects before it replies.
package final class FakeRegistrar {
    package struct Instance: Sendable {
        package fileprivate(set) var properties: Properties
        /// BlueZ works this out once: a discoverable adapter's advert tells others to try classic Bluetooth.
        package let saysLowEnergyOnly: Bool
        /// The GATT application was there before it.
        package let hadService: Bool
        package fileprivate(set) var isOnAir = true
        fileprivate let owner: String
        /// A broadcast gets a new one at each change.
        fileprivate var address: Address

        package var payload: [UInt8] { properties["ManufacturerData"]?.entries.first?.value.bytes ?? [] }
        package var isConnectable: Bool { properties["Type"] == .string("peripheral") }
    }

    package private(set) var adverts: [ObjectPath: Instance] = [:]
    /// In the order of their handles.
    package private(set) var characteristics: [(path: ObjectPath, properties: Properties)] = []

    /// The devices that may want notifications.
    var subscribers: [Address: () -> Void] = [:]

    private unowned let adapter: FakeAdapter
    private var applicationOwner = ""

    init(of adapter: FakeAdapter) { self.adapter = adapter }

    package var invitation: Instance? { adverts.values.first { $0.isConnectable && $0.isOnAir } }

    package var tokenPage: TokenPage? { adverts.values.lazy.compactMap { TokenPage(payload: $0.payload) }.first }

    package var beacons: [BeaconID] {
        onAir.compactMap { $0.manufacturerData.first.flatMap { BeaconFrame(company: $0, payload: $1) }?.id }
    }

    var onAir: [Advert] {
        adverts.values.filter(\.isOnAir).map { instance in
            let data =
                instance.properties["ManufacturerData"]?.entries.map { (UInt16($0.integer ?? 0), $1.bytes ?? []) } ?? []
            return Advert(
                address: instance.isConnectable ? adapter.host.address : instance.address, rssi: 0,
                services: instance.properties["ServiceUUIDs"]?.strings.compactMap(UUID128.init) ?? [],
                manufacturerData: Dictionary(uniqueKeysWithValues: data))
        }
    }

    func notify() { for subscriber in subscribers.values { subscriber() } }

    /// A connected device's request to the application: a read, or with a value a write.
    package func request(
        _ uuid: UUID128, by device: FakeDevice, writing value: [UInt8]? = nil, offset: UInt16 = 0,
        reply: @escaping Connection.Reply
    ) {
        guard let target = characteristics.first(where: { $0.properties["UUID"] == .string(uuid.text.lowercased()) })
        else { return reply(.failure(.blueZ("DoesNotExist"))) }
        var options: Properties = ["device": .path(device.path)]
        options["offset"] = offset == 0 ? nil : .uint16(offset)
        let (method, arguments): (Member, [Value]) = value.map { (.writeValue, [.bytes($0)]) } ?? (.readValue, [])
        adapter.connection.call(
            .call(applicationOwner, target.path, Names.characteristic, method.name, arguments + [.properties(options)]),
            reply: reply)
    }

    var interfaces: [Interface] {
        var advertising = Interface(Names.advertisingManager) { [unowned self] in
            let channels = adapter.host.quirks.hasExtendedAdvertising ? ["1M", "2M"] : []
            return ["ActiveInstances": .byte(UInt8(adverts.count)), "SupportedSecondaryChannels": .strings(channels)]
        }
        advertising.add(Self.register("Advertisement")) { [unowned self] call, arguments throws(BusError) in
            try registerAdvert(call, at: arguments[0].path ?? "/")
        }
        advertising.add(Self.unregister("Advertisement")) { [unowned self] call, arguments throws(BusError) in
            guard adverts.removeValue(forKey: arguments[0].path ?? "/") != nil else { throw .blueZ("DoesNotExist") }
            announceCount()
            call.reply()
        }
        var gatt = Interface(Names.gattManager)
        gatt.add(Self.register("Application")) { [unowned self] call, arguments throws(BusError) in
            try registerApplication(call, at: arguments[0].path ?? "/")
        }
        gatt.add(Self.unregister("Application")) { [unowned self] call, _ in
            characteristics = []
            call.reply()
        }
        return [advertising, gatt]
    }

    func change(_ path: ObjectPath, _ changed: Properties) {
        adverts[path]?.properties.merge(changed) { _, new in new }
        adverts[path]?.address = .makePrivate(using: &adapter.host.air.random)
        confirmRefresh(of: path)
    }

    func refreshAll() { adverts.keys.forEach(confirmRefresh) }

    /// The connectable advert goes off the air, and nothing says so.
    func silence() {
        for (path, advert) in adverts where advert.isConnectable { adverts[path]?.isOnAir = false }
    }

    func forget(_ client: String) {
        if client == applicationOwner { characteristics = [] }
        guard adverts.values.contains(where: { $0.owner == client }) else { return }
        adverts = adverts.filter { $0.value.owner != client }
        announceCount()
    }

    private static func register(_ noun: String) -> Member {
        Member("Register" + noun, in: ["path": "o", "options": "a{sv}"])
    }

    private static func unregister(_ noun: String) -> Member { Member("Unregister" + noun, in: ["path": "o"]) }

    private func registerAdvert(_ call: Call, at path: ObjectPath) throws(BusError) {
        guard adverts[path] == nil else { throw .blueZ("AlreadyExists") }

        adapter.connection.call(.call(call.sender, path, Standard.properties, "GetAll", [.string(Names.advertisement)]))
        {
            [weak self] result in
            guard let self, adapter.isPowered, let properties = try? result.get().first?.properties else {
                return call.fail(.blueZ("Failed", "Failed to register advertisement"))
            }
            adverts[path] = Instance(
                properties: properties, saysLowEnergyOnly: !adapter.isDiscoverable,
                hadService: !characteristics.isEmpty,
                owner: call.sender, address: .makePrivate(using: &adapter.host.air.random))
            confirmRefresh(of: path)
            announceCount()
            call.reply()
        }
    }

    private func confirmRefresh(of path: ObjectPath) {
        guard adapter.host.quirks.hasExtendedAdvertising, adapter.isPowered, let owner = adverts[path]?.owner else {
            return
        }
        let power: [Value] = [.string(Names.advertisement), .string("TxPower"), .variant(.int16(0))]
        adapter.connection.call(.call(owner, path, Standard.properties, "Set", power))
    }

    private func registerApplication(_ call: Call, at path: ObjectPath) throws(BusError) {
        guard characteristics.isEmpty else { throw .blueZ("AlreadyExists") }
        adapter.connection.call(.call(call.sender, path, Standard.objectManager, "GetManagedObjects")) {
            [weak self] result in
            guard let self, let objects = try? result.get().first?.entries else {
                return call.fail(.blueZ("Failed", "No object received"))
            }
            applicationOwner = call.sender
            characteristics = objects.compactMap { path, interfaces in
                interfaces.entries.first { $0.key == .string(Names.characteristic) }?.value.properties
                    .map { (path.path ?? "/", $0) }
            }
            call.reply()
        }
    }

    private func announceCount() {
        adapter.connection.send(
            .propertiesChanged(adapter.path, Names.advertisingManager, ["ActiveInstances": .byte(UInt8(adverts.count))])
        )
    }
}
