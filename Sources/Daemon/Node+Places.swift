import Nigh
import Presence

extension Node {
    func setPlace(_ place: Place) throws(NighError) {
        try checkAgainstCap(place.visibility ?? .none)
        try changePlaces { places throws(NighError) in try places.set(place) }
    }

    func removePlace(named name: String) throws(NighError) {
        try changePlaces { places throws(NighError) in try places.remove(name) }
    }

    /// Brings the visibility, the events and the monitoring clients up to date with what is heard.
    func whereaboutsChanged() {
        reconcile()
        places.follow(detector.engine.beacons)
        let inside = places.all.filter(\.isInside)
        let before = exchange(&announcedPlaces, with: inside)
        let exits = before.filter { place in !inside.contains { $0.name == place.name } }.map(\.exited)
        let entries = inside.filter { place in !before.contains { $0.name == place.name } }
        onEvents((exits + entries).map { Event(.place($0)) })
        for (client, region, isInside) in leases.crossings(by: detector.engine.beacons) {
            onCrossing(client, region, isInside)
        }
    }

    private func changePlaces(_ change: (inout Places) throws(NighError) -> Void) throws(NighError) {
        try change(&places)
        whereaboutsChanged()
        try storage.store(places.stored)
    }
}
