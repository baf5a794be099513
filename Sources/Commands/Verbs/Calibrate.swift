import Arguments
import Linux
import Nigh
import Presence

extension Verb {
    static let calibrate = Verb(
        "calibrate", "Learn how loud a peer is, from a known distance", operands: ["PEER"],
        options: [
            Option("distance", value: "METRES", "How far away it is now"),
            Option("for", value: "TIME", "How long to listen; 20s if not given"),
            Option("clear", "Remove its correction"),
        ]
    ) { arguments in
        let metres = try arguments.value("distance", "metres from 0.1 to 100") { text in
            Quantity(text).flatMap { ["", "m"].contains($0.unit) && (0.1...100).contains($0.number) ? $0.number : nil }
        }
        guard (metres == nil) == arguments.has("clear") else {
            throw UsageError("Give either --distance METRES or --clear.")
        }
        let duration = try arguments.duration("for") ?? .seconds(20)
        let (client, reference) = (try await NighClient(), PeerReference(arguments.operands[0]))
        let (id, correction, news): (String, Double, String)
        if let metres {
            id = try await reference.resolve(through: client).id
            correction = try await measureCorrection(of: id, atMetres: metres, for: duration, through: client)
            news = "Stored a correction of \(correction) dB."
        } else {
            id = try await reference.identify(through: client)
            (correction, news) = (0, "It has no correction now.")
        }
        try await client.setCorrection(correction, for: id)
        try arguments.wantsJSON ? say(json: ["id": .string(id), "correction_db": .double(correction)]) : say(news)
    }
}

private func measureCorrection(
    of id: String, atMetres metres: Double, for duration: Duration, through client: NighClient
)
    async throws -> Double
{
    // Fewer would be at the mercy of one fade.
    let leastReadings = 5
    let listener = Task {
        var readings: [(rssi: Int, txPower: Int?)] = []
        for try await measurement in client.measurements(.fast) {
            if case .reading(id, let rssi, let txPower, _) = measurement.kind { readings.append((rssi, txPower)) }
        }
        return readings
    }
    try await showProgress(for: duration)
    listener.cancel()
    let readings = try await listener.value
    guard readings.count >= leastReadings, let correction = PathLoss.correction(for: readings, atMetres: metres) else {
        throw Failure(
            .failed, "Heard it only \(readings.count) times, and \(leastReadings) are needed. Try a longer --for.")
    }
    return correction.rounded(toPlaces: 1)
}

private func showProgress(for duration: Duration) async throws {
    let width = 40
    var area = LiveArea(on: .error)
    for done in 0...width {
        let bar = String(repeating: "█", count: done) + String(repeating: "░", count: width - done)
        if Output.error.isTerminal { try area.show(["Keep both still  \(bar) \(done * 100 / width)%"]) }
        if done < width { try await Task.sleep(for: duration / width) }
    }
}
