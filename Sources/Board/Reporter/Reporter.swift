import Identity
import Linux
import MQTT
import Nigh
import Presence

/// Tells one board when this laptop is at one of its offices. It never turns the radio on.
public struct Reporter {
    private enum Item: Sendable {
        case radio(Lease.News)
        case broker(MQTTClient.Event)
        case tick
    }

    private let settings: ReporterSettings
    private let client: NighClient
    private let secret: NodeKey
    private var logbook: Logbook
    private var inFlight: [Int32: OfficeReport] = [:]
    private var isConnected = false
    private var lastRemark = ""

    public init(_ settings: ReporterSettings) async throws {
        (self.settings, client) = (settings, try await NighClient(startsDaemon: false))
        logbook = try Logbook.load(from: settings.statePath) ?? Logbook()
        secret = try logbook.secret.key(in: settings.statePath)
    }

    public mutating func run() async throws {
        let (lease, inbox, regions) = (try await client.lease(), Inbox<Item>(), settings.offices.compactMap(\.region))
        try await lease.monitor(regions)
        try await lease.range(regions)
        inbox.follow(lease.news) { .radio($0) }
        inbox.tick(every: .seconds(60), with: .tick)
        let broker = MQTTClient(settings.broker, longestPause: 30) { [put = inbox.put] in put(.broker($0)) }
        // Leaving a board removes its file, and that must end even a reporter that was started by hand.
        while let item = try await inbox.next(), Files.stamp(of: settings.path) != nil {
            let hasForgotten = logbook.forgetPastDays(of: settings.offices, at: Clocks.wall)
            if take(item) || hasForgotten {
                do { try logbook.store(at: settings.statePath) } catch { remark("\(error)") }
            }
            if isConnected { await sendWhatIsOwed(through: broker) }
        }
        withExtendedLifetime(lease) {}
    }

    /// Returns whether the logbook has news.
    private mutating func take(_ item: Item) -> Bool {
        let (now, offices) = (Clocks.wall, settings.offices)
        switch item {
        case .radio(.beacons(let beacons)):
            return offices.count { office in
                let age = beacons.filter { office.region?.contains($0.id) == true }.map(\.age).min()
                return age.map { logbook.hear(office, at: now - $0) } ?? false
            } > 0
        case .radio(.region(let region, isInside: false)):
            return offices.count { $0.region == region && logbook.leave($0, at: now) } > 0
        case .broker(.connected):
            remark("Connected to \(settings.broker.url).")
            isConnected = true
            logbook.resendAll()
        case .broker(.lost(let reason)):
            remark(reason + " Reports wait until it is back.")
            (isConnected, inFlight) = (false, [:])
        case .broker(.retained(let receipt)):
            if let report = inFlight.removeValue(forKey: receipt) { logbook.confirm(report) }
        case .radio, .broker(.message), .tick: break
        }
        return false
    }

    private mutating func sendWhatIsOwed(through broker: MQTTClient) async {
        for report in logbook.unsent where !inFlight.values.contains(where: { $0.counter == report.counter }) {
            guard let day = settings.offices.first(where: { $0.name == report.office })?.zone.day(at: Clocks.wall)
            else { continue }
            do {
                let sealed = try await client.sealReport(
                    to: settings.board.text, office: report.office, date: report.date, counter: report.counter,
                    heard: report.firstHeard...max(report.lastHeard, report.firstHeard), isPresent: report.isPresent)
                let (slot, lifetime) = (
                    secret.alias(of: report.date + report.office), day.span.upperBound - Clocks.wall
                )
                guard day.date == report.date, lifetime >= 1,
                    let receipt = broker.retain(
                        sealed, at: settings.board.topic(for: slot), forSeconds: UInt32(lifetime))
                else { continue }
                inFlight[receipt] = report
            } catch {
                remark("\(error)")
            }
        }
    }

    /// Never of a place, since this goes to the journal.
    private mutating func remark(_ text: String) {
        if exchange(&lastRemark, with: text) != text { Output.error.note(text.printable) }
    }
}
