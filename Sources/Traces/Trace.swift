import CSV
import Presence

/// One peer's packets, as `nighctl record` writes them.
public struct Trace: Sendable {
    /// A replay reports every second, so a mistyped time must not ask for years of them.
    public static let longestDuration: Seconds = 7 * 86_400
    /// About a week of a peer that advertises every 200 ms.
    private static let megabytesAtMost = 128

    /// In order of time.
    let rows: [TraceRow]

    /// Reads the CSV file at `path`, or standard input for "-".
    public init(contentsOf path: String) throws(TraceError) {
        do {
            let columns = TraceReader.requiredColumns
            let table = try CSVTable(contentsOf: path, columns: columns, megabytesAtMost: Self.megabytesAtMost)
            var reader = try TraceReader(table)
            rows = try reader.rows()
        } catch {
            throw TraceError(file: path == "-" ? "standard input" : path, line: error.line, cause: error.cause)
        }
    }

    /// Runs the daemon's ranging code, and reports each whole second from 1 to the time of the last row.
    public func replay(edges: RangeEdges, each: (Report) -> Void) {
        var ranger = Ranger(edges: edges)
        var clock = ListeningClock(for: rows)
        var ahead = rows[...]
        for second in stride(from: 1, through: Int(rows.last?.time ?? 0), by: 1) {
            while let row = ahead.first, row.time <= Seconds(second) {
                ahead.removeFirst()
                switch row {
                case .reading(let time, let rssi, let txPower, let correction):
                    ranger.correction = correction
                    ranger.hear(rssi: rssi, txPower: txPower, at: clock.moment(at: time))
                case .listening(let isOn, let time):
                    clock.set(listening: isOn, at: time)
                }
            }
            ranger.tick(at: clock.moment(at: Seconds(second)))
            each(
                Report(second: second, distance: ranger.range == .unknown ? nil : ranger.distance, range: ranger.range))
        }
    }
}
