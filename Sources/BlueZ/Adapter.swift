import DBus
import Presence

public struct Adapter: Sendable {
    public let path: ObjectPath
    var interfaces: [String: Properties] = [:]

    /// Such as `hci0`.
    public var name: String { String(path.description.split(separator: "/").last ?? "") }
    public var address: Address? {
        self["Address"]?.string.flatMap { Address($0, isRandom: self["AddressType"] == .string("random")) }
    }
    public var isPowered: Bool { self["Powered"] == .bool(true) }
    /// Only newer versions of BlueZ tell this from being switched off.
    public var isBlocked: Bool { self["PowerState"] == .string("off-blocked") }
    public var isDiscoverable: Bool { self["Discoverable"] == .bool(true) }
    /// For any client.
    public var isDiscovering: Bool { self["Discovering"] == .bool(true) }
    public var hasLowEnergy: Bool { interfaces[Names.gattManager] != nil }
    public var advertCount: Int { interfaces[Names.advertisingManager]?["ActiveInstances"]?.integer ?? 0 }

    public var sendsAdvertsSideBySide: Bool {
        interfaces[Names.advertisingManager]?["SupportedSecondaryChannels"]?.strings.isEmpty == false
    }

    /// Those of every program count.
    public var advertsTakeTurns: Bool { !sendsAdvertsSideBySide && advertCount > 1 }

    /// While it scans, a legacy controller refuses a new advert and silences a changed one.
    public var canChangeAdverts: Bool { sendsAdvertsSideBySide || !isDiscovering }

    /// The 66 of BlueZ 5.66, from the device ID that it gives itself unless main.conf sets another.
    public var blueZMinorVersion: Int? {
        let prefix = "usb:v1D6Bp0246d05"
        return self["Modalias"]?.string.flatMap {
            $0.hasPrefix(prefix) ? Int($0.dropFirst(prefix.count), radix: 16) : nil
        }
    }

    /// Before 5.77, BlueZ ignores an advert's own interval unless its experimental interfaces are on.
    public var honoursAdvertisingInterval: Bool {
        blueZMinorVersion ?? 0 >= 77 || interfaces[Names.monitorManager] != nil
    }

    var index: UInt16 { UInt16(name.dropFirst("hci".count)) ?? 0 }
    var isUsable: Bool { isPowered && hasLowEnergy && address != nil }

    private subscript(property: String) -> Value? { interfaces[Names.adapter]?[property] }
}

/// Why no adapter can be used.
public enum Unavailability: Error, Equatable, CustomStringConvertible {
    case noBluetoothd
    case noAdapter(named: String?)
    case noLowEnergy
    case blocked
    case poweredOff

    public var description: String { "\(cause) \(remedy)" }

    public var cause: String {
        switch self {
        case .noBluetoothd: "The Bluetooth service is not running."
        case .noAdapter(nil): "There is no Bluetooth adapter."
        case .noAdapter: "The Bluetooth adapter that nighd.conf names is not there."
        case .noLowEnergy: "The Bluetooth adapter has no Low Energy support."
        case .blocked: "Bluetooth is blocked, as in flight mode."
        case .poweredOff: "Bluetooth is switched off."
        }
    }

    public var remedy: String {
        switch self {
        case .noBluetoothd: "If this machine has an adapter, run: sudo systemctl start bluetooth"
        case .noAdapter(nil): "Plug one in, or enable it in the firmware settings."
        case .noAdapter: "Plug it in, or change Adapter= in /etc/nigh/nighd.conf."
        case .noLowEnergy: "It needs Bluetooth 4.0 or later, and no ControllerMode=bredr in /etc/bluetooth/main.conf."
        case .blocked: "Turn flight mode off, or run: rfkill unblock bluetooth"
        case .poweredOff: "Turn it on in Settings, or run: bluetoothctl power on"
        }
    }
}
