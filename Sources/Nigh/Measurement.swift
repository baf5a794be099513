import DBus

/// The raw input of ranging, for recording and calibration.
public struct Measurement: Equatable, Sendable {
    public enum Kind: Equatable, Sendable {
        /// `correction` is the peer's stored calibration in dB, which `rssi` does not include.
        case reading(id: String, rssi: Int, txPower: Int?, correction: Double)
        /// A scan burst began or ended.
        case listening(Bool)
    }

    public let kind: Kind
    /// Seconds since boot. Ranges are made on its whole seconds.
    public let uptime: Double

    package init(_ kind: Kind, uptime: Double) {
        self.kind = kind
        self.uptime = uptime
    }

    init?(_ fields: Properties) {
        guard let uptime = fields["uptime_s"]?.double else { return nil }
        if let id = fields["id"]?.string, let rssi = fields["rssi_dbm"]?.integer {
            let (txPower, correction) = (fields["tx_power_dbm"]?.integer, fields["correction_db"]?.double ?? 0)
            self.init(.reading(id: id, rssi: rssi, txPower: txPower, correction: correction), uptime: uptime)
        } else {
            self.init(.listening(fields["listening"] == .bool(true)), uptime: uptime)
        }
    }

    package var fields: Properties {
        var fields: Properties = ["uptime_s": .double(uptime)]
        switch kind {
        case .listening(let isListening): fields["listening"] = .bool(isListening)
        case .reading(let id, let rssi, let txPower, let correction):
            fields["id"] = .string(id)
            fields["rssi_dbm"] = .int32(Int32(clamping: rssi))
            fields["tx_power_dbm"] = txPower.map { .int32(Int32(clamping: $0)) }
            fields["correction_db"] = .double(correction)
        }
        return fields
    }
}
