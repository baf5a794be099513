import Presence

/// The radio model: who sends when, and what is heard of it. It has no collisions and no shared radio time.
package final class Air {
    package var gadgets: [Gadget] = []
    /// The share of packets that are lost.
    package var loss = 0.0
    /// The most that fading adds to a packet's level or takes from it, in dB.
    package var fading = 3.0
    package var random: SeededRandom

    /// What to add to the air's clock to get the wall clock.
    var wallOffset: Seconds = 1_800_000_000

    /// The delay that the specification adds to each advertising interval.
    private static let advertDelay: ClosedRange<Seconds> = 0...0.01
    private static let sensitivity = -104.0

    package init(seed: UInt64) { random = SeededRandom(seed: seed) }

    @discardableResult
    package func add(_ kind: Gadget.Kind, metres: Double? = 2, name: String? = nil) -> Gadget {
        let gadget = Gadget(kind, metres: metres, name: name, using: &random)
        gadgets.append(gadget)
        return gadget
    }

    package func remove(_ gadget: Gadget) { gadgets.removeAll { $0 === gadget } }

    package func rotateAddress(of gadget: Gadget) { gadget.address = .makePrivate(using: &random) }

    /// Each comes from a new address.
    package func setBeacon(_ id: BeaconID?, of gadget: Gadget, notBefore time: Seconds? = nil) {
        gadget.beacon = id.map {
            Advert(
                address: .makePrivate(using: &random), rssi: 0,
                manufacturerData: [BeaconFrame.appleCompany: BeaconFrame($0).payload])
        }
        gadget.nextAdvert = time ?? gadget.nextAdvert
    }

    var nextTransmission: Seconds? {
        gadgets.lazy.filter { $0.metres != nil }.map { min($0.nextAdvert, $0.tokens?.nextAdvert ?? .infinity) }.min()
    }

    func gadget(at wireBytes: [UInt8]) -> Gadget? { gadgets.first { $0.address.wireBytes == wireBytes } }

    /// Skips what was sent while nobody listened.
    func skip(to time: Seconds) {
        for gadget in gadgets where gadget.nextAdvert < time {
            gadget.nextAdvert = time + .random(in: 0..<gadget.interval, using: &random)
        }
    }

    func transmit(at time: Seconds, _ send: (Gadget, Advert, _ isConnectable: Bool) -> Void) {
        for gadget in gadgets {
            if let tokens = gadget.tokens, tokens.nextAdvert <= time, gadget.metres != nil,
                let page = tokens.send(at: time, wallTime: time + wallOffset, every: gadget.interval, using: &random)
            {
                send(gadget, page, false)
            }
            guard gadget.nextAdvert <= time else { continue }
            let isLate = gadget.nextAdvert + gadget.interval < time
            gadget.nextAdvert =
                isLate
                ? time + .random(in: 0..<gadget.interval, using: &random)
                : gadget.nextAdvert + gadget.interval + .random(in: Self.advertDelay, using: &random)
            guard gadget.metres != nil else { continue }
            if let beacon = gadget.beacon { send(gadget, beacon, false) }
            for advert in gadget.relayedAdverts() { send(gadget, advert, advert.address == gadget.address) }
            if gadget.kind != .laptop, gadget.hiddenUntil <= time, let advert = gadget.adverts.first {
                send(gadget, advert, true)
            }
            if gadget.adverts.count > 1 { send(gadget, gadget.adverts[1], false) }
        }
    }

    /// Nil for a packet that is lost.
    func rssi(across metres: Double) -> Int? {
        let fade = (Double.random(in: -1...1, using: &random) + .random(in: -1...1, using: &random)) * fading / 2
        let level = PathLoss.level(atMetres: metres) + fade
        return level < Self.sensitivity || .random(in: 0..<1, using: &random) < loss ? nil : Int(level.rounded())
    }
}
