import Nigh
import Presence
import Systemd

/// Writes events to the journal. It is given nothing but what peers publish, so no address can get there.
final class EventJournal {
    private let configuration: Configuration
    private let doPlacesSetVisibility: () -> Bool
    private var lastSummary = ""

    init(configuration: Configuration, doPlacesSetVisibility: @escaping () -> Bool) {
        (self.configuration, self.doPlacesSetVisibility) = (configuration, doPlacesSetVisibility)
    }

    func record(_ event: Event) {
        switch event.kind {
        case .state(let status):
            // Changes of visibility would then be a diary of arrivals and departures.
            let isDiscreet = !configuration.logsPlaces && doPlacesSetVisibility()
            let summary = isDiscreet ? "\(status.state). \(status.reason)" : status.summary
            guard exchange(&lastSummary, with: summary) != summary else { return }
            Journal.log(
                status.state == .blind ? .warning : .info, "Nigh is \(summary)",
                fields: [
                    ("MESSAGE_ID", "5e1c0b7a9d3f4a62b8e4c1d07f6a2e95"), ("NIGH_EVENT", "state"),
                    ("NIGH_STATE", status.state.rawValue),
                    ("NIGH_VISIBILITY", (isDiscreet ? status.chosenVisibility : status.visibility).rawValue),
                ])
        case .place(let place):
            guard configuration.logsPlaces else { return }
            Journal.log(
                .info, "\(place.isInside ? "Entered" : "Exited") \(place.name.printable)",
                fields: [
                    ("MESSAGE_ID", "2b8e5f71c4a94d06b3d7e1a9f0c65483"), ("NIGH_EVENT", place.change),
                    ("NIGH_PLACE", place.name.printable),
                ])
        case .peer(.arrived, let peer):
            record(peer, "arrived, \(peer.range)", event: "arrived", id: "a3d94f1e6b0c47d58c27e9b15a4f0d63")
        case .peer(.range, let peer):
            record(peer, "is now \(peer.range)", event: "range", id: "17b6e2c48f5d4390a1c9d3e07b8f5a24")
        case .peer(.left, let peer): record(peer, "left", event: "left", id: "c80f5a3d2e7b4961b4d6f09a3c1e8b57")
        case .peer(.changed, let peer):
            let news = peer.isFriend ? "is a friend" : peer.isVerified ? "is verified" : "is unverified"
            record(peer, news, event: "changed", id: "6f2a8d905c1b4e37a5e3b7c4d9016f28")
        }
    }

    /// The second's report, for `LogRanges=all`.
    func recordReport(of peer: Peer) {
        record(peer, "is \(peer.range)", event: "report", id: "94e7c1b3a0d64f85b2f8a6d15e3c7092")
    }

    private func record(_ peer: Peer, _ news: String, event: String, id: String) {
        guard configuration.logRanges != .no, configuration.logPeers == .all || peer.isKnown
        else { return }
        Journal.log(
            .info, "\((peer.label ?? peer.id).printable) \(news)",
            fields: [
                ("MESSAGE_ID", id), ("NIGH_EVENT", event), ("NIGH_PEER", peer.id.printable),
                ("NIGH_RANGE", peer.range.rawValue), ("NIGH_RSSI", "\(peer.rssi)"),
                ("NIGH_DISTANCE", "\(peer.distance)"),
            ] + (peer.label.map { [("NIGH_LABEL", $0.printable)] } ?? []))
    }
}
