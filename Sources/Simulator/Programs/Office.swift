import Presence
import Systemd

/// The demo's cast: colleagues who come, move and go, on a round of two minutes.
final class Office {
    /// Metres from our desk at each second of the round; nil is out of the building.
    private typealias Route = [(second: Seconds, metres: Double?)]

    static let beacon = BeaconID(UUID128("5A1D0FF1-CE00-4000-8000-000000000001")!, major: 1)

    private static let round: Seconds = 120
    private static let walkingSpeed = 1.5
    private static let door = 28.0
    private static let cast: [(kind: Gadget.Kind, name: String?, route: Route)] = [
        (.node, "next desk", [(0, 1.5), (40, 14), (60, 1.5)]),
        (.oldNode, "window desk", [(0, 9), (15, 2), (35, 9)]),
        (.node, "visitor", [(0, 20), (3, 3), (45, nil), (100, 20)]),
        (.phone, nil, [(0, 5.5), (6, nil), (70, 12)]),
        (.backgroundPhone, nil, [(0, nil), (2, 17), (80, 8)]),
        (.stranger, nil, [(0, 4)]),
        (.beacon, nil, [(0, 6), (25, nil), (60, 6)]),
    ]

    private let people: [(gadget: Gadget, route: Route)]
    private let timer: Timer
    private var clock: Seconds = 0

    init(in air: Air, on loop: EventLoop) {
        people = Self.cast.map { (air.add($0.kind, metres: $0.route[0].metres, name: $0.name), $0.route) }
        timer = Timer(on: loop)
        for (gadget, _) in people where gadget.kind == .beacon { air.setBeacon(Self.beacon, of: gadget) }
        (air.fading, air.loss) = (6, 0.1)
        takeStep()
    }

    var named: [(name: String, id: String)] {
        people.compactMap { gadget, _ in gadget.credentials.name.map { ($0, gadget.id) } }
    }

    private func takeStep() {
        for (gadget, route) in people {
            let goal = route.last { $0.second <= clock }?.metres
            let (here, there) = (gadget.metres ?? Self.door, goal ?? Self.door)
            // Quicker when far off, where a step changes the signal little.
            let stride = Self.walkingSpeed * max(here / 6, 1)
            let next = here + min(max(there - here, -stride), stride)
            gadget.metres = next < Self.door ? next : nil
        }
        clock = (clock + 1).truncatingRemainder(dividingBy: Self.round)
        timer.schedule(after: 1) { [unowned self] in takeStep() }
    }
}
