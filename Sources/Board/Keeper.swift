import HTTP
import Identity
import Linux
import MQTT
import Nigh
import Presence
import Rosters
import Systemd

/// Keeps a board up to date, on one thread: takes reports and sightings, and shows and stores the outcome.
final class Keeper {
    let server: HTTPServer

    /// A day is over, and the broker may now forget it.
    var onNewDay: () -> Void = {}
    var brokerTrouble: String? { didSet { changed() } }

    /// For reports that lapse, and for a roster that was edited.
    private static let reviewInterval: Seconds = 10
    private static let saveInterval: Seconds = 1

    private let offices: [Office]
    private let key: NodeKey
    private let path: String
    private let rosterPath: String?
    private let site: Website
    private let (refreshTimer, reviewTimer, saveTimer): (Timer, Timer, Timer)
    private var ledger: Ledger
    private var saved: Ledger?
    private var whoswho: Whoswho
    private var heard: Set<String> = []
    private var rosterStamp: [Int]?
    private var (radioTrouble, rosterTrouble, diskTrouble): (String?, String?, String?)

    init(_ setup: Board.Setup, on loop: EventLoop) throws {
        (offices, key, rosterPath, path) = (
            setup.offices, setup.key, setup.rosterPath, setup.stateFolder + "/today.json"
        )
        (refreshTimer, reviewTimer, saveTimer) = (Timer(on: loop), Timer(on: loop), Timer(on: loop))
        rosterStamp = rosterPath.flatMap(Files.stamp)
        whoswho = Whoswho(key: key, roster: try rosterPath.map(Roster.init(contentsOf:)))
        ledger = try Ledger.load(from: path) ?? Ledger()
        site = Website(title: setup.title, token: setup.token, on: loop)
        server = try HTTPServer(at: setup.endpoint, on: loop, handler: site.serve)
        brokerTrouble = setup.broker.map { _ in "Connecting to the broker." }
        review()
    }

    func take(_ report: OfficeReport, from sender: PeerID) {
        guard let office = offices.first(where: { $0.name == report.office }) else { return }
        let alias = whoswho.alias(of: sender.text)
        ledger.take(report, from: alias, isOnRoster: whoswho.knows(alias), at: office, time: Clocks.wall)
        changed()
    }

    /// All that this machine's radio hears just now.
    func take(_ peers: [Peer], knowing people: [Person], trouble: String?) {
        turnDays()
        whoswho.learn(people: people, peers: peers)
        (heard, radioTrouble) = ([], trouble)
        for office in offices where office.isLocal {
            let today = office.zone.day(at: Clocks.wall).span
            for peer in peers where today.contains(Clocks.wall - peer.age) {
                let alias = whoswho.alias(of: peer.id)
                heard.insert(alias)
                ledger.see(alias, isOnRoster: whoswho.knows(alias), at: office, time: Clocks.wall - peer.age)
            }
        }
        changed()
    }

    func save() {
        guard ledger != saved else { return }
        do {
            try ledger.store(at: path)
            (saved, diskTrouble) = (ledger, nil)
        } catch {
            if diskTrouble == nil { Output.error.note("\(error)") }
            diskTrouble = "The board cannot store its day, so a restart would lose it."
        }
    }

    /// Changes that come together are shown together.
    private func changed() {
        if !refreshTimer.isPending { refreshTimer.schedule(after: 0.02) { [unowned self] in refresh() } }
    }

    private func refresh() {
        let now = Clocks.wall
        var rows: [BoardView.Row] = []
        let summaries = offices.map { office in
            let troubles = [
                office.isLocal ? radioTrouble : nil, office.region == nil ? nil : brokerTrouble, rosterTrouble,
                diskTrouble,
            ]
            var summary = BoardView.Summary(
                name: office.name, date: office.zone.day(at: now).date, utcOffset: office.zone.offset(at: now),
                warnings: troubles.compactMap(\.self))
            rows += whoswho.rows(
                for: ledger.visits(to: office), heard: office.isLocal ? heard : [], at: now, in: &summary)
            return summary
        }
        site.show(rows, in: summaries)
        if !saveTimer.isPending { saveTimer.schedule(after: Self.saveInterval) { [unowned self] in save() } }
    }

    private func turnDays() {
        guard ledger.turnDays(of: offices, at: Clocks.wall) else { return }
        save()
        onNewDay()
    }

    private func review() {
        turnDays()
        if let rosterPath, case let stamp = Files.stamp(of: rosterPath), exchange(&rosterStamp, with: stamp) != stamp {
            do {
                (whoswho, rosterTrouble) = (Whoswho(key: key, roster: try Roster(contentsOf: rosterPath)), nil)
            } catch {
                Output.error.note(error.description.printable)
                rosterTrouble = "The roster has a mistake in it, so the one from before is in use."
            }
        }
        refresh()
        let untilMidnight = offices.map { $0.zone.day(at: Clocks.wall).span.upperBound - Clocks.wall }
        reviewTimer.schedule(after: untilMidnight.reduce(Self.reviewInterval, min)) { [unowned self] in review() }
    }
}
