import Linux
import Nigh

/// `watch` on a terminal.
struct LiveView {
    /// Longer than the gap between a fast subscriber's scan bursts.
    private static let freshness = 2.5

    private var area = LiveArea(on: .standard)
    private var status: Status?
    private var peers: [String: Peer] = [:]
    private var places: [String: Place] = [:]
    private var plots: [String: SignalPlot] = [:]
    private var lastDeparture: String?
    private var lastDrawn = 0.0

    static func run(_ client: NighClient, options: SubscriptionOptions) async throws {
        var view = LiveView()
        let beats = client.eventsAndTicks(options, every: .seconds(1))
        while let beat = try await beats.next() {
            switch beat {
            case .event(let event):
                view.apply(event)
                // A crowd's arrivals would each redraw the screen; the next tick shows them all.
                if Clocks.uptime - view.lastDrawn < 0.1 { continue }
            case .tick where view.status?.state == .running: view.sample((try? await client.peers()) ?? [])
            case .tick: break
            }
            try view.draw()
        }
    }

    private mutating func apply(_ event: Event) {
        switch event.kind {
        case .state(let new):
            status = new
            if new.state == .stopped { (peers, plots) = ([:], [:]) }
        case .place(let place): places[place.name] = place.isInside ? place : nil
        case .peer(.left, let peer):
            (peers[peer.id], plots[peer.id]) = (nil, nil)
            lastDeparture = "Left at \(Clocks.format(event.time, as: "%T")): \(peer.shortTitle)"
        case .peer(_, let peer): peers[peer.id] = peer
        }
    }

    private mutating func sample(_ latest: [Peer]) {
        for peer in latest where peers[peer.id] != nil {
            peers[peer.id] = peer
            plots[peer.id, default: SignalPlot()].add(peer.age < Self.freshness ? peer.rssi : nil)
        }
    }

    private mutating func draw() throws {
        guard let status else { return }
        let whereabouts =
            places.isEmpty ? "" : ", at " + Style.bold(places.keys.sorted().joined(separator: " and ").printable)
        let summary =
            status.state == .running
            ? "\(peers.isEmpty ? "Nobody" : "\(peers.count)") near\(whereabouts). \(status.onAirReason) Ctrl-C ends."
            : Style.red(status.reason.printable)
        // By name within a range, so that rows do not swap places with every reading.
        let rows = peers.values.sorted { ($0.range, $0.label ?? $0.id) < ($1.range, $1.label ?? $1.id) }.map { peer in
            "\(peer.measures) \(plots[peer.id, default: SignalPlot()].text) \(peer.isVerified ? "✓" : " ")\(peer.shortTitle)"
        }
        let heading = Style.bold(
            "\(Peer.heading) \("LAST \(SignalPlot.width) S".padded(to: SignalPlot.width))  PEER (✓ verified)")
        try area.show([summary, ""] + (rows.isEmpty ? [] : [heading] + rows) + (lastDeparture.map { ["", $0] } ?? []))
        lastDrawn = Clocks.uptime
    }
}
