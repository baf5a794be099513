import BlueZ
import DBus
import Linux
import Presence

/// A remote device's objects in the stand-in bluetoothd.
package final class FakeDevice {
    package var isPaired = false { didSet { announce(["Paired": .bool(isPaired)]) } }
    package private(set) var isConnected = false

    let path: ObjectPath
    let isConnectable: Bool
    private(set) var lastHeard = Clocks.uptime

    private let gadget: Gadget
    private unowned let adapter: FakeAdapter
    private var advert: Advert
    private var hasRSSI: Bool
    private var gattPaths: [ObjectPath] = []

    init(_ advert: Advert, of gadget: Gadget, on adapter: FakeAdapter) {
        (self.advert, self.gadget, self.adapter) = (advert, gadget, adapter)
        path = adapter.path.appending("dev_" + advert.address.text)
        isConnectable = advert.address == gadget.address
        hasRSSI = advert.rssi < 0
        var device = Interface(Names.device) { [unowned self] in properties }
        device.add(Member("Connect")) { [unowned self] call, _ in
            connect(isOutbound: true)
            call.reply()
        }
        device.add(Member("Disconnect")) { [unowned self] call, _ in
            disconnect()
            call.reply()
        }
        adapter.connection.publish(path, [device])
    }

    var isTemporary: Bool { !isPaired && !isConnected }

    /// A link that belongs to bluetoothd. One that comes in stops the adapter's connectable advert.
    package func connect(isOutbound: Bool) {
        isConnected = true
        adapter.host.kernel.setLink(to: advert.address, isOutbound: isOutbound)
        if !isOutbound { adapter.registrar.silence() }
        announce(["Connected": .bool(true)])
        if gadget.acceptLink() == .answers { publishService() }
        announce(["ServicesResolved": .bool(true)])
    }

    package func disconnect() {
        (isConnected, lastHeard) = (false, Clocks.uptime)
        adapter.host.kernel.setLink(to: advert.address, isOutbound: nil)
        announce(["ServicesResolved": .bool(false), "Connected": .bool(false)])
    }

    /// As if another program's scan had heard it.
    package func pretendToHear(rssi: Int) { hear(Advert(address: advert.address, rssi: rssi)) }

    /// As in BlueZ, services build up, and data is signalled only when it changes.
    func hear(_ heard: Advert) {
        var changed: Properties = ["RSSI": .int16(Int16(heard.rssi))]
        (advert.rssi, hasRSSI, lastHeard) = (heard.rssi, true, Clocks.uptime)
        if advert.services.isEmpty && !heard.services.isEmpty {
            advert.services = heard.services
            changed["UUIDs"] = properties["UUIDs"]
        }
        if heard.manufacturerData.contains(where: { advert.manufacturerData[$0] != $1 }) {
            advert.manufacturerData.merge(heard.manufacturerData) { _, new in new }
            changed["ManufacturerData"] = properties["ManufacturerData"]
        }
        announce(changed)
    }

    func invalidateRSSI() {
        guard exchange(&hasRSSI, with: false) else { return }
        adapter.connection.send(.propertiesChanged(path, Names.device, [:], invalidated: ["RSSI"]))
    }

    func remove() { (gattPaths.reversed() + [path]).forEach(adapter.connection.withdraw) }

    private var properties: Properties {
        var properties: Properties = [
            "Adapter": .path(adapter.path), "Address": .string(advert.address.text),
            "AddressType": .string(advert.address.isRandom ? "random" : "public"),
            "Alias": .string(String(advert.address.text.map { $0 == ":" ? "-" : $0 })), "Paired": .bool(isPaired),
            "Trusted": .bool(false), "Connected": .bool(isConnected), "ServicesResolved": .bool(isConnected),
            "UUIDs": .strings(advert.services.map { $0.text.lowercased() }),
            "ManufacturerData": .array(
                of: "{qv}", advert.manufacturerData.map { .entry(.uint16($0), .variant(.bytes($1))) }),
        ]
        properties["RSSI"] = hasRSSI ? .int16(Int16(advert.rssi)) : nil
        return properties
    }

    private func announce(_ changed: Properties) {
        adapter.connection.send(.propertiesChanged(path, Names.device, changed))
    }

    private func publishService() {
        guard gattPaths.isEmpty else { return }
        let service = path.appending("service0010")
        let description: Properties = [
            "UUID": .string(Scheme.service.text.lowercased()), "Device": .path(path), "Primary": .bool(true),
        ]
        adapter.connection.publish(service, [Interface(Names.gattService) { description }])
        gattPaths = [service]
        for (number, uuid) in gadget.characteristics.enumerated() {
            let central = adapter.host.address
            var characteristic = Interface(Names.characteristic) {
                ["UUID": .string(uuid.text.lowercased()), "Service": .path(service), "Flags": .strings(["read"])]
            }
            characteristic.add(.readValue) { [gadget] call, _ throws(BusError) in
                guard let value = gadget.read(uuid, by: central) else { throw .blueZ("NotPermitted") }
                call.reply(.bytes(value))
            }
            characteristic.add(.writeValue) { [gadget] call, arguments throws(BusError) in
                guard gadget.write(arguments[0].bytes ?? [], to: uuid, by: central) else {
                    throw .blueZ("NotPermitted")
                }
                call.reply()
            }
            gattPaths.append(service.appending("char001\(number + 1)"))
            adapter.connection.publish(gattPaths[number + 1], [characteristic])
        }
    }
}
