import DBus
import Presence

/// A remote device, as bluetoothd last described it.
public struct Device {
    public let adapter: ObjectPath
    /// Its services and data build up from earlier adverts; only the RSSI is news.
    public private(set) var advert: Advert
    public private(set) var isConnected = false
    private var isPaired = false
    private var isTrusted = false

    package init?(_ properties: Properties) {
        guard let adapter = properties["Adapter"]?.path,
            let address = properties["Address"]?.string.flatMap({ Address($0, isRandom: false) })
        else { return nil }
        self.adapter = adapter
        advert = Advert(address: address, rssi: 127)
        update(properties)
    }

    public var address: Address { advert.address }
    /// The user has paired or trusted it.
    public var isUsersOwn: Bool { isPaired || isTrusted }

    mutating func update(_ properties: Properties) {
        for (name, value) in properties {
            switch name {
            case "RSSI": advert.rssi = value.integer ?? 127
            case "TxPower": advert.txPower = value.integer
            case "Connected": isConnected = value == .bool(true)
            case "Paired": isPaired = value == .bool(true)
            case "Trusted": isTrusted = value == .bool(true)
            case "UUIDs": advert.services = value.strings.compactMap(UUID128.init)
            case "ManufacturerData":
                advert.manufacturerData = [:]
                for (company, data) in value.entries {
                    advert.manufacturerData[UInt16(truncatingIfNeeded: company.integer ?? 0)] = data.bytes
                }
            case "Address", "AddressType":
                let isRandom = properties["AddressType"].map { $0 == .string("random") } ?? address.isRandom
                advert.address = Address(properties["Address"]?.string ?? address.text, isRandom: isRandom) ?? address
            default: break
            }
        }
    }
}
