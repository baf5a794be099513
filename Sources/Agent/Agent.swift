import Linux
import Nigh
import Presence

/// One user's agent: follows the daemon, announces friends and runs hooks.
public struct Agent {
    /// Between snapshots, which keep the memory of who is near fresh.
    private static let pace: (usual: Seconds, unsettled: Seconds) = (300, 5)

    private let client: NighClient
    private let hooks: Hooks
    private let statePath: String
    private var company = Company()
    private var saved = Company()
    private var complaints: Set<String> = []

    public init() async throws {

        client = try await NighClient(startsDaemon: false)
        hooks = Hooks(folder: UserFolders.configuration + "/hooks")
        statePath = UserFolders.state + "/agent.json"
        // It holds only the last hour, so the worst that its loss can do is to repeat a notification.
        do { company = try Company.load(from: statePath) ?? company } catch {
            complain("Cannot use \(statePath), so friends who are near may be announced again.")
        }
    }

    public mutating func run() async throws {
        while true {
            do {
                try await follow()
            } catch let error as NighError {
                complain(error.description)
                try await Task.sleep(for: .seconds(Self.pace.unsettled))
            }
        }
    }

    /// From one snapshot until the next is due.
    private mutating func follow() async throws {
        var (cursor, peers) = try await client.snapshot()
        let (isListening, start) = (try await client.status().state == .running, Clocks.uptime)

        let places = try await client.places()
        act(on: company.take(places: places, isListening: isListening, at: Clocks.wall))
        try await act(on: company.take(snapshot: peers, isListening: isListening, at: Clocks.wall))
        while true {
            let wait = start + (company.isUnsettled ? Self.pace.unsettled : Self.pace.usual) - Clocks.uptime
            guard wait > 0, let changes = try await client.changes(after: cursor, timeout: .seconds(wait)) else {
                return
            }
            var (news, hasStateChanged) = ([Company.News](), false)
            for event in changes.events {
                switch event.kind {
                case .peer(let change, let peer): news += company.take(change, of: peer, at: Clocks.wall)
                case .place(let place): act(on: company.take(place))
                case .state: hasStateChanged = true
                }
            }
            try await act(on: news)
            guard !hasStateChanged, !changes.events.isEmpty else { return }
            cursor = changes.cursor
        }
    }

    private mutating func act(on crossings: [Place]) {
        hooks.tell(crossings.map(\.hookEnvironment))
        for place in crossings where place.isInside && place.notifies {
            do { try Notification(of: place).show() } catch { complain("Cannot show a notification: \(error)") }
        }
    }

    private mutating func act(on news: [Company.News]) async throws {
        hooks.tell(news.map(\.hookEnvironment))
        defer { save() }
        guard !company.owed.isEmpty else { return }
        let muted = Set(try await client.people().filter(\.isMuted).map(\.id))
        for friend in company.owed {
            do {
                if !muted.contains(friend.id) { try Notification(of: friend).show() }
                company.settle(friend.id, announcedAt: muted.contains(friend.id) ? nil : Clocks.wall)
            } catch {
                // At login the desktop may not be ready; the next snapshot tries again.
                return complain("Cannot show a notification: \(error)")
            }
        }
    }

    private mutating func save() {
        guard company != saved else { return }
        do {
            try company.store(at: statePath)
            saved = company
        } catch {
            complain("\(error)")
        }
    }

    /// Once each, since most troubles come again at every try.
    private mutating func complain(_ text: String) {
        if complaints.insert(text).inserted { Output.error.note(text.printable) }
    }
}
