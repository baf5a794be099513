import Nigh
import Presence

/// The named regions, and which of them this machine is in.
struct Places {
    private(set) var stored: StoredPlaces

    private let configured: [Place]
    /// It outlasts a spell of not knowing, so that a sleep at one place is no exit from it.
    private var inside: Set<Region> = []

    init(configured: [Place], stored: StoredPlaces) { (self.configured, self.stored) = (configured, stored) }

    /// The configuration wins over a stored place of the same name.
    var all: [Place] {
        let own = stored.places.filter { place in !configured.contains { $0.isCalled(place.name) } }
        return (configured + own).map { place in
            var current = place
            current.isInside = Region(place.region).map(inside.contains) ?? false
            return current
        }
    }

    var regions: Set<Region> { Set(all.compactMap { Region($0.region) }) }

    func rules(by beacons: BeaconTable) -> [Switches.PlaceRule] {
        all.compactMap { place in
            guard let visibility = place.visibility, let region = Region(place.region) else { return nil }
            return Switches.PlaceRule(visibility, beacons.whereabouts(in: region))
        }
    }

    mutating func follow(_ beacons: BeaconTable) {
        inside = regions.filter {
            let whereabouts = beacons.whereabouts(in: $0)
            return whereabouts == .unknown ? inside.contains($0) : whereabouts == .inside
        }
    }

    mutating func set(_ place: Place) throws(NighError) {
        try requireOwn(place.name)
        let others = stored.places.filter { !$0.isCalled(place.name) }
        guard configured.count + others.count < Limits.places else {
            throw NighError(.limitExceeded, "Nigh keeps at most \(Limits.places) places.")
        }
        stored.places = others + [place]
    }

    mutating func remove(_ name: String) throws(NighError) {
        try requireOwn(name)
        guard stored.places.contains(where: { $0.isCalled(name) }) else {
            throw NighError(.invalidArgument, "There is no place of that name. For the list, run: nighctl place list")
        }
        stored.places.removeAll { $0.isCalled(name) }
    }

    private func requireOwn(_ name: String) throws(NighError) {
        guard configured.contains(where: { $0.isCalled(name) }) else { return }
        throw NighError(.invalidArgument, "That place comes from /etc/nigh, and only its administrator can change it.")
    }
}

extension Place {
    func isCalled(_ other: String) -> Bool { name.lowercased() == other.lowercased() }
}
