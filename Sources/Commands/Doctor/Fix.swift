import BlueZ
import Presence

/// A change to bluetoothd's main.conf.
enum Fix {
    case stopExploringVisitors
    case advertiseOftener

    var lines: [String] {
        switch self {
        case .stopExploringVisitors: return ["[General]", "ReverseServiceDiscovery=false"]
        case .advertiseOftener:
            let units = Int((Scheme.advertisingInterval / MainConf.intervalUnit).rounded())
            return ["[LE]", "MinAdvertisementInterval=\(units)", "MaxAdvertisementInterval=\(units)"]
        }
    }

    var cost: String {
        switch self {
        case .stopExploringVisitors: "A new headset or keyboard must then be connected from this side the first time."
        case .advertiseOftener: "Other programs' adverts speed up too."
        }
    }

    var offer: String { "Set \(lines.dropFirst().joined(separator: " and ")) in main.conf. \(cost)" }
}
