import Presence

/// Laptops and other gadgets on a virtual clock. Two are as far apart as the farther is from the middle.
package final class Room {
    package let air: Air
    package private(set) var laptops: [Laptop] = []
    package private(set) var time: Seconds = 1000
    /// Every link that was made, by the IDs of its ends.
    package private(set) var links: [(central: String, peripheral: String)] = []

    private static let step: Seconds = 0.04
    /// The lab's times: from the advert that a link starts on to the last answer, and then until the link is gone.
    private static let (readTime, handshakeTime, lingerTime): (Seconds, Seconds, Seconds) = (0.35, 0.6, 2.4)

    /// From the start of a link until a node with extended advertising has its advert up again; the lab's too.
    private static let renewalTime: Seconds = 1.5

    package init(seed: UInt64 = 1) { air = Air(seed: seed) }

    /// It starts detecting, and as visible as its kind says.
    @discardableResult
    package func addLaptop(
        _ kind: Gadget.Kind = .node, metres: Double = 0.5, fast: Bool = false, settings: Settings = Settings()
    )
        -> Laptop
    {
        let laptop = Laptop(air.add(kind, metres: metres), settings: settings, seed: air.random.next())
        laptops.append(laptop)
        laptop.gadget.dials = true
        change(laptop) {
            ($0.isDetecting, $0.hasRadio, $0.mayConnect, $0.wantsSpeed) = (true, true, laptop.gadget.isNode, fast)
            $0.ownTag = laptop.gadget.tag
        }
        return laptop
    }

    package func change(_ laptop: Laptop, _ change: (inout Conditions) -> Void) {
        var conditions = laptop.engine.conditions
        change(&conditions)
        tell(laptop, .conditions(conditions))
    }

    package func tell(_ laptop: Laptop, _ input: Input) { laptop.handle(input, at: time) }

    package func forgetHistory() {
        links = []
        for laptop in laptops { laptop.forgetHistory() }
    }

    package func advance(by duration: Seconds) { advance(atMost: duration) { false } }

    /// Returns how long it took, or nil if the condition never held.
    @discardableResult
    package func advance(atMost limit: Seconds, until condition: () -> Bool) -> Seconds? {
        let start = time
        while !condition() {
            guard time < start + limit else { return nil }
            takeStep(notPast: start + limit)
        }
        return time - start
    }

    private func takeStep(notPast limit: Seconds) {
        let isAnyListening = laptops.contains { $0.scanStart != nil || $0.dialling != nil }
        let next = laptops.lazy.map(\.nextEvent).min() ?? .infinity
        let end = max(min(next, limit, isAnyListening ? time + Self.step : .infinity), time.nextUp)
        // What was sent during the step comes before the timers that end it.
        time = end.nextDown
        if isAnyListening { air.transmit(at: time, deliver) } else { air.skip(to: time) }
        time = end
        for laptop in laptops where laptop.nextEvent <= time {
            if let dialling = laptop.dialling, dialling.end <= time { finish(dialling, of: laptop) }
            laptop.handle(.wake, at: time)
        }
    }

    private func deliver(from sender: Gadget, _ advert: Advert, isConnectable: Bool) {
        for laptop in laptops where laptop.gadget !== sender && (laptop.scanStart != nil || laptop.dialling != nil) {
            guard let here = laptop.gadget.metres, let there = sender.metres,
                let rssi = air.rssi(across: max(here, there))
            else { continue }
            if laptop.scanStart != nil {
                var heard = advert
                heard.rssi = rssi
                laptop.hear(heard, at: time, wallTime: time + air.wallOffset)
            } else if case .connecting(advert.address, let deadline) = laptop.dialling, isConnectable,
                sender.hiddenUntil <= time
            {
                connect(laptop, to: sender, deadline: deadline)
            }
        }
    }

    private func connect(_ laptop: Laptop, to peer: Gadget, deadline: Seconds) {
        let answered = time + (peer.isNode ? Self.handshakeTime : Self.readTime)
        let (outcome, end): (DialOutcome, Seconds) =
            switch peer.acceptLink() {
            case .answers: (.identified(peer.claim), answered)
            case .lacksService: (.refused, answered)
            case .aborts: (.unreachable, answered)
            case .staysSilent: (.unreachable, deadline)
            }
        links.append((laptop.gadget.id, peer.id))
        laptop.dialling = .reading(peer, outcome: outcome, until: end)
        if peer.isNode { peer.hiddenUntil = peer.kind == .node ? time + Self.renewalTime : end + Self.lingerTime }
    }

    private func finish(_ dialling: Laptop.Dialling, of laptop: Laptop) {
        laptop.dialling = nil
        guard case .reading(let peer, let outcome, _) = dialling else { return tell(laptop, .dialEnded(.unreachable)) }
        if case .identified = outcome, laptop.engine.conditions.ownTag != nil,
            let other = laptops.first(where: { $0.gadget === peer })
        {
            tell(other, .introduced(laptop.gadget.address, laptop.gadget.claim))
        }
        tell(laptop, .dialEnded(outcome))
    }
}
