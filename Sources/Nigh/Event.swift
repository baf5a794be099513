import DBus
import Linux
import Presence

public struct Event: Equatable, Sendable {
    public enum Kind: Equatable, Sendable {
        case peer(PeerChange, Peer)
        /// When it turns `stopped`, the list of peers is emptied with no departures.
        case state(Status)
        /// It was entered or exited, as `isInside` says.
        case place(Place)
    }

    public let kind: Kind
    /// Seconds since 1970.
    public let time: Double

    package init(_ kind: Kind, time: Double = Clocks.wall.rounded(toPlaces: 3)) {
        self.kind = kind
        self.time = time
    }

    package init?(_ fields: Properties) {
        guard let name = fields["event"]?.string, let time = fields["time"]?.double else { return nil }
        if name == "state" {
            self.init(.state(Status(fields: fields)), time: time)
        } else if let place = Place(fields) {
            self.init(.place(place), time: time)
        } else {
            guard let change = PeerChange(rawValue: name), let peer = Peer(fields) else { return nil }
            self.init(.peer(change, peer), time: time)
        }
    }

    package var fields: Properties {
        let (name, details) =
            switch kind {
            case .peer(let change, let peer): (change.rawValue, peer.fields)
            case .state(let status): ("state", status.fields)
            case .place(let place): (place.change, place.fields)
            }
        return details.merging(["event": .string(name), "time": .double(time)]) { _, new in new }
    }
}

extension Event {
    package var status: Status? { if case .state(let status) = kind { status } else { nil } }
}
