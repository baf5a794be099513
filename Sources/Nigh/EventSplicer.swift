/// Joins snapshots and signals into one story, across gaps: nobody arrives twice, and every departure is told.
struct EventSplicer {
    private var status: Status?
    private var present: [String: Peer] = [:]
    /// Present before the daemon restarted, and not heard by the new one yet.
    private var unconfirmed: Set<String> = []

    private var inside: [String: Place] = [:]
    private var unconfirmedPlaces: Set<String> = []

    /// The daemon is listening for peers from before its restart.
    var isConfirming: Bool { !(unconfirmed.isEmpty && unconfirmedPlaces.isEmpty) && status?.state == .running }

    mutating func daemonVanished() -> [Event] {
        (unconfirmed, unconfirmedPlaces) = (Set(present.keys), Set(inside.keys))
        var blind = Status()
        blind.id = status?.id ?? ""
        blind.reason = "nighd is not running."
        blind.onAirReason = blind.reason
        return pass(Event(.state(blind)))
    }

    mutating func snapshot(_ peers: [Peer]) -> [Event] {
        let missing = Set(present.keys).subtracting(peers.map(\.id)).subtracting(unconfirmed)
        return depart(missing) + peers.flatMap { pass(Event(.peer(.arrived, $0))) }
    }

    mutating func snapshot(_ places: [Place]) -> [Event] {
        let entered = places.filter(\.isInside)
        let missing = Set(inside.keys).subtracting(entered.map(\.name)).subtracting(unconfirmedPlaces)
        return exit(missing) + entered.flatMap { pass(Event(.place($0))) }
    }

    mutating func giveUpOnUnconfirmed() -> [Event] { depart(unconfirmed) + exit(unconfirmedPlaces) }

    mutating func pass(_ event: Event) -> [Event] {
        switch event.kind {
        case .state(var new):
            new.activity = nil
            if new.state == .stopped { (present, unconfirmed) = ([:], []) }
            return exchange(&status, with: new) == new ? [] : [Event(.state(new), time: event.time)]
        case .place(let place):
            unconfirmedPlaces.remove(place.name)
            let wasInside = exchange(&inside[place.name], with: place.isInside ? place : nil) != nil
            return wasInside == place.isInside ? [] : [event]
        case .peer(let change, let peer):
            unconfirmed.remove(peer.id)
            let before = exchange(&present[peer.id], with: change == .left ? nil : peer)
            guard let before else { return change == .left ? [] : [event] }
            guard change == .arrived else { return [event] }
            if before.range != peer.range { return [Event(.peer(.range, peer), time: event.time)] }
            let isSame =
                (before.isVerified, before.isFriend, before.claimedName, before.label) == (
                    peer.isVerified, peer.isFriend, peer.claimedName, peer.label
                )
            return isSame ? [] : [Event(.peer(.changed, peer), time: event.time)]
        }
    }

    private mutating func exit(_ names: Set<String>) -> [Event] {
        names.sorted().compactMap { inside[$0] }.flatMap { pass(Event(.place($0.exited))) }
    }

    private mutating func depart(_ ids: Set<String>) -> [Event] {
        ids.sorted().compactMap { present[$0] }.flatMap { peer in
            var gone = peer
            gone.range = .unknown
            return pass(Event(.peer(.left, gone)))
        }
    }
}
