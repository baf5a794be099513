import Arguments
import DBus
import Presence
import Traces

extension Verb {
    static let replay = Verb(
        "replay", "Run the ranging code over a CSV trace", operands: ["FILE"],
        options: [Option("zones", value: "0.5,3", "The edges of immediate and near, in metres")]
    ) { arguments in
        let edges = try arguments.value("zones", "two rising distances in metres, such as 0.5,3") {
            text -> RangeEdges? in
            let metres = text.split(separator: ",", omittingEmptySubsequences: false).map { Quantity($0) }
                .map { $0.flatMap { ["", "m"].contains($0.unit) ? $0.number : nil } ?? 0 }
            guard metres.count == 2, 0 < metres[0], metres[0] < metres[1] else { return nil }
            return RangeEdges(immediateMetres: metres[0], nearMetres: metres[1])
        }
        var reports: [Report] = []
        try Trace(contentsOf: arguments.operands[0]).replay(edges: edges ?? .standard) { reports.append($0) }
        guard arguments.wantsJSON else {
            return try say(([Report.csvHeader] + reports.map(\.csvLine)).joined(separator: "\n"))
        }
        for report in reports {
            var fields: Properties = ["time_s": .int64(Int64(report.second)), "zone": .string(report.range.rawValue)]
            fields["distance_m"] = report.distance.map { .double($0.rounded(toPlaces: 3)) }
            try say(json: fields)
        }
    }
}
