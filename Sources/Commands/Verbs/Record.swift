import Arguments
import DBus
import Linux
import Nigh
import Traces

extension Verb {
    static let record = Verb(
        "record", "Print a peer's readings as a CSV trace", operands: ["PEER"],
        options: [
            Option("for", value: "TIME", "Stop after this long, instead of at Ctrl-C"),
            Option("idle", "Leave the scan rate as it is, instead of raising it"),
        ]
    ) { arguments in
        let duration = try arguments.duration("for")
        let client = try await NighClient()
        let id = try await PeerReference(arguments.operands[0]).resolve(through: client).id
        // Whole seconds, so that a replay makes its ranges at the same moments as the daemon.
        let origin = Clocks.uptime.rounded(.down)
        @Sendable func write(_ row: TraceRow) throws {
            try arguments.wantsJSON ? say(json: row.fields) : say(row.csvLine)
        }

        if !arguments.wantsJSON { try say(TraceRow.csvHeader) }
        let _: Never? = try await within(duration) {
            for try await measurement in client.measurements(arguments.has("idle") ? [] : .fast) {
                let time = measurement.uptime - origin
                switch measurement.kind {
                case .listening(let isOn): try write(.listening(isOn, time: time))
                case .reading(id, let rssi, let txPower, let correction):
                    try write(.reading(time: time, rssi: rssi, txPower: txPower, correction: correction))
                case .reading: break
                }
            }
            return nil
        }
        try write(.listening(false, time: Clocks.uptime - origin))
    }
}

extension TraceRow {
    fileprivate var fields: Properties {
        switch self {
        case .listening(let isOn, let time): return ["time_s": .double(time), "listening": .bool(isOn)]
        case .reading(let time, let rssi, let txPower, let correction):
            var fields: Properties = [
                "time_s": .double(time), "rssi_dbm": .int64(Int64(rssi)), "correction_db": .double(correction),
            ]
            fields["tx_power_dbm"] = txPower.map { .int64(Int64($0)) }
            return fields
        }
    }
}
