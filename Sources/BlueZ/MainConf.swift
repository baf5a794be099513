import INI
import Linux
import Presence

/// The settings in bluetoothd's main.conf that bear on us. It reads them only when it starts.
public struct MainConf: Sendable {
    public static let standardPath = "/etc/bluetooth/main.conf"
    /// The file counts advertising intervals in these.
    public static let intervalUnit: Seconds = 0.000625

    private static let kernelInterval: Seconds = 1.28

    private var values: [String: String] = [:]

    /// A missing or malformed file gives the defaults, as it does for bluetoothd.
    public init(path: String) {
        for entry in (try? INIFile(text: Files.read(path), name: path))?.entries ?? [] {
            values["\(entry.section).\(entry.key)"] = entry.value
        }
    }

    /// Whether bluetoothd explores, and hands to its plugins, a device that connects to us.
    public var exploresInboundDevices: Bool { !["false", "0"].contains(values["General.ReverseServiceDiscovery"]) }

    /// The interval that our adverts really get.
    public func advertisingInterval(on adapter: Adapter) -> Seconds {
        guard !adapter.honoursAdvertisingInterval else { return Scheme.advertisingInterval }
        let units = values["LE.MaxAdvertisementInterval"].flatMap {
            $0.hasPrefix("0x") ? UInt16($0.dropFirst(2), radix: 16) : UInt16($0)
        }
        return units.map { Seconds($0) * Self.intervalUnit } ?? Self.kernelInterval
    }
}
