import BlueZ
import DBus
import Presence

/// One adapter's object in the stand-in bluetoothd.
package final class FakeAdapter {
    package private(set) lazy var discovery = FakeDiscovery(of: self)
    package private(set) lazy var registrar = FakeRegistrar(of: self)

    package var isPowered: Bool {
        didSet {
            if !isPowered {
                discovery.reset()
                registrar.silence()
            }
            announce("Powered", isPowered)
        }
    }
    package var isDiscoverable = false {
        didSet {
            announce("Discoverable", isDiscoverable)
            registrar.refreshAll()
        }
    }

    let path: ObjectPath
    let connection: Connection
    unowned let host: StandIn
    var devices: [Address: FakeDevice] = [:]

    init(_ name: String, isPowered: Bool, on connection: Connection, of host: StandIn) {
        (self.isPowered, self.connection, self.host) = (isPowered, connection, host)
        path = ObjectPath("/org/bluez").appending(name)
        var adapter = Interface(Names.adapter) { [unowned self] in properties }
        discovery.addMethods(to: &adapter)
        connection.publish(path, [adapter] + registrar.interfaces)
    }

    /// bluetoothd's object for the gadget, made if need be.
    package func device(for gadget: Gadget) -> FakeDevice { device(for: gadget.adverts[0], of: gadget) }

    package func setAudio(isPlaying: Bool) {
        let (transport, state) = (path.appending("transport"), ["State": Value.string(isPlaying ? "active" : "idle")])
        if connection.objects[transport] == nil {
            connection.publish(transport, [Interface(Names.mediaTransport) { ["State": .string("idle")] }])
        }
        connection.objects[transport] = [Interface(Names.mediaTransport) { state }]
        connection.send(.propertiesChanged(transport, Names.mediaTransport, state))
    }

    /// Strangers with public addresses, each heard once.
    package func showPassersBy(_ count: Int) { showOnce(count) { _ in [OverflowArea.company: [0x10, 0x02, 0x0B, 0]] } }

    package func showMadeUpFrames(_ count: Int) {
        showOnce(count) { address in
            let uuid = UUID128(bytes: address.wireBytes + repeatElement(0, count: 10))
            return [Scheme.company: uuid.flatMap { IdentityFrame(id: PeerID($0)) }?.payload ?? []]
        }
    }

    func device(for advert: Advert, of gadget: Gadget) -> FakeDevice {
        let device = devices[advert.address] ?? FakeDevice(advert, of: gadget, on: self)
        devices[advert.address] = device
        return device
    }

    func removeDevices(where isGone: (FakeDevice) -> Bool) {
        for (address, device) in devices where isGone(device) {
            devices[address] = nil
            device.remove()
        }
    }

    func forget(_ client: String) {
        discovery.forget(client)
        registrar.forget(client)
    }

    func remove() {
        removeDevices { _ in true }
        connection.withdraw(path)
    }

    private func showOnce(_ count: Int, sending data: (Address) -> [UInt16: [UInt8]]) {
        let sender = Gadget(.stranger, metres: nil, using: &host.air.random)
        let adverts = (0..<count).map { _ in Address(number: host.air.random.next(), isRandom: false) }
            .map { Advert(address: $0, rssi: -70, manufacturerData: data($0)) }
        for device in adverts.map({ FakeDevice($0, of: sender, on: self) }) { device.remove() }
    }

    private var properties: Properties {
        [
            "Address": .string(host.address.text), "AddressType": .string("public"), "Powered": .bool(isPowered),
            "Discoverable": .bool(isDiscoverable), "Discovering": .bool(discovery.isScanning),
            "Roles": .strings(["central", "peripheral"]),
            "Modalias": .string("usb:v1D6Bp0246d05" + UInt8(host.quirks.blueZMinorVersion).hex),
        ]
    }

    func announce(_ name: String, _ value: Bool) {
        connection.send(.propertiesChanged(path, Names.adapter, [name: .bool(value)]))
    }
}
