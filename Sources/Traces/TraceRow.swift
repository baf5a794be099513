import Presence

/// One row of a trace.
public enum TraceRow: Equatable, Sendable {
    /// A packet, with the calibration in force when it came.
    case reading(time: Seconds, rssi: Int, txPower: Int?, correction: Double)
    /// The radio started or stopped listening.
    case listening(Bool, time: Seconds)

    public static let csvHeader = "time_s,rssi_dbm,tx_power_dbm,listening,correction_db"

    /// Numbers are written in full: rounding could move a packet across a tick, and the replay would then differ.
    public var csvLine: String {
        switch self {
        case .reading(let time, let rssi, let txPower, let correction):
            "\(time),\(rssi),\(txPower.map(String.init) ?? ""),,\(correction == 0 ? "" : "\(correction)")"
        case .listening(let isOn, let time):
            "\(time),,,\(isOn ? 1 : 0),"
        }
    }

    var time: Seconds {
        switch self {
        case .reading(let time, _, _, _), .listening(_, let time): time
        }
    }
}
