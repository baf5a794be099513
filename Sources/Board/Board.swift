import Identity
import Linux
import MQTT
import Nigh
import Presence
import Systemd

/// A running board: joins its keeper to the broker and to this machine's radio.
public struct Board {
    struct Setup: Sendable {
        let title: String
        let offices: [Office]
        let endpoint: Endpoint
        let (token, rosterPath): (String?, String?)
        let stateFolder: String
        let key: NodeKey
        let broker: Broker?
    }

    private enum Item: Sendable {
        case look, reconnect, end
        case broker(trouble: String?)
    }

    /// Where to open it. It needs the token added, if there is one.
    public let url: String

    private let setup: Setup
    private let keeper: LoopThread<Keeper>
    private let inbox = Inbox<Item>()
    private let radio: (client: NighClient, lease: Lease)?

    public init(_ settings: BoardSettings) async throws {
        setup = Setup(
            title: settings.title, offices: settings.offices, endpoint: settings.endpoint, token: try settings.token(),
            rosterPath: settings.rosterPath, stateFolder: settings.stateFolder, key: try settings.key(),
            broker: try settings.broker())
        keeper = try await LoopThread { [setup] in try Keeper(setup, on: $0) }
        url = "http://\(try await keeper.run { $0.server.endpoint.text })/"
        guard setup.offices.contains(where: \.isLocal) else {
            radio = nil
            return
        }
        let client = try await NighClient(startsDaemon: false)
        radio = (client, try await client.lease())
        try await radio?.lease.holdDetecting()
    }

    /// Until a signal ends it.
    public func run() async throws {
        let put = inbox.put
        onTermination { put(.end) }
        // The broker forgets an expired report only when someone subscribes to it, and its clock may be behind ours.
        keeper.post { [inbox] in
            $0.onNewDay = { inbox.put(.reconnect, after: .seconds(5)) }
        }
        if let client = radio?.client {
            inbox.follow(client.events()) { _ in .look }
            inbox.tick(every: .seconds(60), with: .look)
        }
        var (broker, brokerTrouble, lastLook) = (connect(), String?.none, Seconds(0))
        var isLookOwed = false
        while let item = try await inbox.next() {
            switch item {
            case .end: return try await keeper.run { $0.save() }
            case .reconnect: withExtendedLifetime(exchange(&broker, with: connect())) {}
            case .broker(let trouble):
                if exchange(&brokerTrouble, with: trouble) != trouble {
                    Output.error.note(trouble?.printable ?? "The broker is back.")
                }
                keeper.post {
                    $0.brokerTrouble = trouble.map { _ in "The broker cannot be reached, so this may be out of date." }
                }
            case .look where Clocks.uptime - lastLook < 0.1:
                // A crowd's events are answered with one look.
                if !exchange(&isLookOwed, with: true) {
                    inbox.put(.look, after: .milliseconds(100))
                }
            case .look:
                await look()
                (lastLook, isLookOwed) = (Clocks.uptime, false)
            }
        }
    }

    private func connect() -> MQTTClient? {
        let key = BoardKey(setup.key)
        return setup.broker.map {
            MQTTClient($0, filters: key.address.filters, longestPause: 10) { [keeper, put = inbox.put] event in
                switch event {
                case .connected: put(.broker(trouble: nil))
                case .lost(let reason): put(.broker(trouble: reason))
                case .message(let sealed, _):
                    if let (sender, report) = key.open(sealed) { keeper.post { $0.take(report, from: sender) } }
                case .retained: break
                }
            }
        }
    }

    private func look() async {
        guard let client = radio?.client else { return }
        let status = try? await client.status()
        let peers = status?.state == .running ? try? await client.peers() : nil
        let people = setup.rosterPath == nil ? try? await client.people() : nil
        let trouble =
            peers == nil
            ? "The radio is blind, so nobody can be seen. \(status?.reason ?? "nighd is not running.")" : nil
        keeper.post { $0.take(peers ?? [], knowing: people ?? [], trouble: trouble) }
    }
}

extension BoardAddress {
    private static let shelves = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

    /// Reports are spread over these, so that no one subscription brings more than a broker will queue.
    var filters: [String] { Self.shelves.map { "nigh/board/\(topic)/\($0)/+" } }

    /// `slot` is in URL-safe base 64.
    func topic(for slot: String) -> String { "nigh/board/\(topic)/\(slot.prefix(1))/\(slot.dropFirst())" }
}
