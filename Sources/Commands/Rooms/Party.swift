import Curses
import DBus
import Linux
import Nigh
import Presence
import Toss

/// A toss on the real radio, shown on the whole terminal or as lines.
struct Party {
    private enum Item: Sendable {
        case beacons([Beacon])
        case trouble(String?)
        case toss, tick, quit
    }

    private let lease: Lease
    private let inbox = Inbox<Item>()
    private let screen: Screen?
    private let (isJSON, isOnce): (Bool, Bool)
    private var trouble: String?
    private var (sent, told): (BeaconID?, String?)

    init(client: NighClient, lease: Lease, isJSON: Bool, isOnce: Bool) throws {
        (self.lease, self.isJSON, self.isOnce) = (lease, isJSON, isOnce)
        let put = inbox.put
        onTermination { put(.quit) }
        screen =
            try isJSON || !Screen.isAvailable
            ? nil
            : Screen { keys in
                for key in keys {
                    put(
                        key == .enter
                            ? .toss : [.control("c"), .control("d"), .text("q")].contains(key) ? .quit : .tick)
                }
            }
        inbox.follow(lease.news) { $0.beacons.map(Item.beacons) }
        inbox.follow(client.events()) { $0.status.map { .trouble($0.trouble) } }
        inbox.tick(every: .seconds(1), with: .tick)
        put(.tick)
    }

    func close() { screen?.close() }

    mutating func host() async throws {
        var (host, guests, random) = (TossHost(), [BeaconID](), SystemRandomNumberGenerator())
        var hasTossed = false
        try await lease.range([Region(Bouquet.guest)])
        if screen == nil {
            inbox.run { [put = inbox.put] in
                while await nextLine() != nil { put(.toss) }
                return nil
            }
        }
        while let item = try await next() {
            host.advance(to: Clocks.uptime)
            switch item {
            case .beacons(let heard): guests = TossHost.guests(among: heard.map(\.id))
            case .trouble(.some): guests = []
            case .toss:
                do { try host.toss(among: guests, at: Clocks.uptime, using: &random) } catch {
                    if screen == nil {
                        warn(error == .nobody ? "No guest is in range." : "The last toss is not over yet.")
                    }
                }
            case .trouble, .tick, .quit: break
            }
            try await transmit(host.beacon)
            switch host.phase {
            case .ready:
                let count = "\(guests.count) \(guests.count == 1 ? "guest is" : "guests are") in range"
                try show(
                    Scene(count, guests.isEmpty ? "Guests run: nighctl toss" : "Press Enter to throw"), as: "guests",
                    ["count": .int64(Int64(guests.count))])
            case .showing(let winner, let end):
                hasTossed = true
                var scene = Scene("Guest \(winner.major) caught it", "Look for the screen that has lit up")
                scene.footnote = "The result goes out for \(String(duration: end - Clocks.uptime)) more."
                try show(scene, as: "tossed", ["number": .uint16(winner.major)])
            case .resting:
                try show(Scene("Gathering the guests again", "The next toss can start in a moment"), as: "resting", [:])
            }
            if isOnce && hasTossed && host.beacon.major == 0 { return }
        }
    }

    mutating func join() async throws {
        var random = SystemRandomNumberGenerator()
        var guest = TossGuest(using: &random)
        var isOver = false
        let number = "You are guest \(guest.id.major)"
        try await lease.range(guest.regions)
        while let item = try await next() {
            if case .beacons(let heard) = item { _ = guest.take(heard.map { ($0.id, Clocks.uptime - $0.age) }) }
            let scene =
                switch guest.phase {
                case .searching: Scene("Looking for a toss", "The host runs: nighctl toss --host")
                case .joined: Scene("You are in. Get ready!", number)
                case .won: Scene("YOU CAUGHT THE BOUQUET!", number, isLit: true)
                case .lost: Scene("Not this time", "Stay for the next toss")
                }
            try show(
                scene, as: guest.phase == .searching ? nil : guest.phase.rawValue, ["number": .uint16(guest.id.major)])
            try await transmit(guest.beacon)
            guard isOnce, guest.phase == .won || guest.phase == .lost, !exchange(&isOver, with: true) else { continue }
            // Long enough for the room to see it.
            if screen != nil { inbox.put(.quit, after: .seconds(15)) } else { return }
        }
    }

    private mutating func next() async throws -> Item? {
        let item = try await inbox.next()
        if case .trouble(let new) = item, exchange(&trouble, with: new) != new, let new, screen == nil {
            warn(new.printable)
        }
        if case .quit = item { return nil }
        return item
    }

    private mutating func transmit(_ beacon: BeaconID?) async throws {
        if exchange(&sent, with: beacon) != beacon { try await lease.transmit(beacon, alone: true) }
    }

    private mutating func show(_ scene: Scene, as event: String?, _ fields: Properties) throws {
        if let screen { return scene.draw(on: screen, trouble: trouble) }
        guard exchange(&told, with: scene.headline) != scene.headline else { return }
        guard isJSON else {
            return try say("\(scene.headline)\(scene.headline.hasSuffix("!") ? "" : ".") \(scene.detail)")
        }
        if let event { try say(timed: fields.merging(["event": .string(event)]) { $1 }) }
    }
}
