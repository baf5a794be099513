import Foundation
import Presence
import Traces

/// Saves `text` as a file and replays it.
func replay(_ text: String) throws -> [Report] {
    let file = FileManager.default.temporaryDirectory.appending(path: "trace-\(UUID()).csv")
    try Data(text.utf8).write(to: file)
    defer { try? FileManager.default.removeItem(at: file) }
    var reports: [Report] = []
    try Trace(contentsOf: file.path).replay(edges: .standard) { reports.append($0) }
    return reports
}

func replay(_ rows: [TraceRow]) throws -> [Report] {
    try replay(([TraceRow.csvHeader] + rows.map(\.csvLine)).joined(separator: "\n"))
}
