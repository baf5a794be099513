import BlueZ
import Presence

/// A change to how bluetoothd is set up.
enum Fix: Equatable {
    case stopExploringVisitors
    case advertiseOftener
    /// For a BlueZ on which the first would do harm. It holds bluetoothd's present command line.
    case stopReadingBatteries(BluetoothdCommand)

    var mainConfLines: [String] {
        switch self {
        case .stopExploringVisitors: return ["[General]", "ReverseServiceDiscovery=false"]
        case .advertiseOftener:
            let units = Int((Scheme.advertisingInterval / MainConf.intervalUnit).rounded())
            return ["[LE]", "MinAdvertisementInterval=\(units)", "MaxAdvertisementInterval=\(units)"]
        case .stopReadingBatteries: return []
        }
    }

    var unitLines: [String] {
        guard case .stopReadingBatteries(let command) = self else { return [] }
        return ["[Service]", "ExecStart=", "ExecStart=" + command.withoutPairingPlugins]
    }

    /// The change, and its cost.
    var offer: String {
        let setting = "Set \(mainConfLines.dropFirst().joined(separator: " and ")) in main.conf."
        return switch self {
        case .stopExploringVisitors: setting + " A new device must then be connected from this side the first time."
        case .advertiseOftener: setting + " Other programs' adverts speed up too."
        case .stopReadingBatteries:
            "Start bluetoothd without its battery and MIDI plugins. LE devices then show no battery level, and LE MIDI stops."
        }
    }
}
