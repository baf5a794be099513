import CSV
import Presence

/// Checks a table's records and turns them into rows, timed from the start of the trace.
struct TraceReader {
    static let requiredColumns = [Column.time.rawValue, Column.rssi.rawValue]

    private enum Column: String, CaseIterable {
        case time = "time_s"
        case rssi = "rssi_dbm"
        case txPower = "tx_power_dbm"
        case listening
        case correction = "correction_db"
    }

    /// Past the year 5000 as a Unix time in seconds, and before 1974 as one in milliseconds.
    private static let latestTime: Seconds = 1e11
    /// What a controller reports when it has no value.
    private static let notAvailable = 127

    private var table: CSVTable
    private var positions: [Column: Int] = [:]
    private var numbers = NumberReader()
    private var origin: Seconds?
    private var latest: Seconds = 0

    init(_ table: CSVTable) throws(CSVError) {
        self.table = table
        for column in Column.allCases { positions[column] = try table.column(column.rawValue) }
        // Passing over a misnamed power column would silently give other distances.
        if positions[.txPower] == nil, let name = table.header.fields.first(where: { $0.hasPrefix("tx") }) {
            throw CSVError(
                line: table.header.line,
                cause: "if \(quoted(name)) is the sender's power, call it tx_power_dbm; if not, remove it")
        }
    }

    mutating func rows() throws(CSVError) -> [TraceRow] {
        var rows: [TraceRow] = []
        while let record = try table.next() {
            try checkWidth(of: record)
            let time = try time(in: record)
            if let isOn = try listening(in: record) { rows.append(.listening(isOn, time: time)) }
            guard let rssi = try dBm(.rssi, in: record) else { continue }
            let txPower = try dBm(.txPower, in: record)
            let correction = try number(.correction, in: record) ?? 0
            guard abs(correction) <= 200 else { throw fault(.correction, in: record, "expected -200 to 200") }
            rows.append(.reading(time: time, rssi: rssi, txPower: txPower, correction: correction))
        }
        guard !rows.isEmpty else { throw CSVError(cause: "it has no readings below its header") }
        return rows
    }

    /// Unquoted decimal commas push cells to the right, and leave a fraction's digits where the RSSI should be.
    private func checkWidth(of record: CSVRecord) throws(CSVError) {
        let extra = record.fields.dropFirst(table.header.fields.count)
        let isShifted =
            !extra.isEmpty && (extra.contains { !$0.isEmpty } || cell(.rssi, in: record).first?.isNumber == true)
        guard isShifted || record.fields.count <= positions[.rssi] ?? 0 else { return }
        throw CSVError(
            line: record.line,
            cause: "the header has \(table.header.fields.count) cells and this row has \(record.fields.count)"
                + (isShifted ? "; with decimal commas, separate cells with semicolons" : ""))
    }

    private mutating func time(in record: CSVRecord) throws(CSVError) -> Seconds {
        guard let stamp = try number(.time, in: record), (0...Self.latestTime).contains(stamp) else {
            throw fault(.time, in: record, "expected seconds since the start, or a Unix time in seconds")
        }
        // Only whole seconds are taken off, so that ticks fall between the same packets.
        let origin = self.origin ?? (stamp > Trace.longestDuration ? stamp.rounded(.down) : 0)
        self.origin = origin
        let time = stamp - origin
        guard time >= latest else { throw fault(.time, in: record, "the row above is later; sort the rows by time") }
        guard time <= Trace.longestDuration else {
            throw fault(.time, in: record, "a trace may last \(Int(Trace.longestDuration / 86_400)) days at most")
        }
        latest = time
        return time
    }

    private mutating func dBm(_ column: Column, in record: CSVRecord) throws(CSVError) -> Int? {
        guard let value = try number(column, in: record)?.rounded() else { return nil }
        guard (-128...20).contains(value) || value == Double(Self.notAvailable) else {
            // A stated power comes from the peer, so a recording can hold any byte there.
            if column == .txPower, (-256...256).contains(value) { return Int(value) }
            throw fault(column, in: record, "expected -128 to 20")
        }
        return Int(value)
    }

    private func listening(in record: CSVRecord) throws(CSVError) -> Bool? {
        switch cell(.listening, in: record).lowercased() {
        case "": nil
        case "1", "1.0", "1,0", "true", "yes": true
        case "0", "0.0", "0,0", "false", "no": false
        default: throw fault(.listening, in: record, "expected 1, 0 or nothing")
        }
    }

    private mutating func number(_ column: Column, in record: CSVRecord) throws(CSVError) -> Double? {
        try numbers.read(cell(column, in: record), column: column.rawValue, line: record.line)
    }

    private func cell(_ column: Column, in record: CSVRecord) -> String {
        positions[column].flatMap { record.fields.dropFirst($0).first } ?? ""
    }

    private func fault(_ column: Column, in record: CSVRecord, _ advice: String) -> CSVError {
        CSVError(line: record.line, cause: "\(column.rawValue) is \(quoted(cell(column, in: record))); \(advice)")
    }
}
