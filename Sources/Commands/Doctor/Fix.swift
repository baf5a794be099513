import BlueZ
import Presence

/// A change to how bluetoothd is set up.
enum Fix: Equatable {
    case advertiseOftener
    /// It holds bluetoothd's present command line.
    case stopReadingBatteries(BluetoothdCommand)

    var mainConfLines: [String] {
        switch self {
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
        switch self {
        case .advertiseOftener:
            "Set \(mainConfLines.dropFirst().joined(separator: " and ")) in main.conf. Other programs' adverts speed up too."
        case .stopReadingBatteries:
            "Start bluetoothd without its battery and MIDI plugins. LE devices then show no battery level, and LE MIDI stops."
        }
    }
}
