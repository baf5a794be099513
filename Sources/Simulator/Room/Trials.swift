import Identity
import Presence

/// The crowd scenes behind the simulator's figures. Tests run them small, and the benchmark at full size.
package struct Trials {
    package var seed: UInt64 = 1
    package var interval = Scheme.advertisingInterval
    /// Whether the nodes' controllers have extended advertising.
    package var sendsFrames = true

    package init() {}

    /// From walking into a room of nodes until all are listed.
    package func timeToList(nodes count: Int, fast: Bool) -> Seconds? {
        let (room, laptop) = roomWithLaptop(fast: fast)
        room.advance(by: .random(in: 60...75, using: &room.air.random))
        addNodes(count, to: room)
        return room.advance(atMost: 600) { laptop.engine.peers.count == count }
    }

    /// Idle laptops are started together. Gives the time until each has verified all the others.
    package func verification(among count: Int) -> (time: Seconds?, mostLinksInAPair: Int, departures: Int) {
        let room = Room(seed: seed)
        for _ in 0..<count {
            room.addLaptop(kind, metres: .random(in: 1...12, using: &room.air.random)).gadget.interval = interval
        }
        let start = room.time
        func isDone() -> Bool { room.laptops.allSatisfy { $0.present.count(where: \.claim.isVerified) == count - 1 } }
        while !isDone() && room.time < start + 3600 { room.advance(by: 1) }
        let time = isDone() ? room.time - start : nil
        room.advance(by: 120)
        let pairs = Dictionary(grouping: room.links) { Set([$0.central, $0.peripheral]) }
        return (time, pairs.values.map(\.count).max() ?? 0, room.laptops.map(\.departures).reduce(0, +))
    }

    /// Two idle laptops, visible to friends only and each with this many, come into range. Gives the time until each
    /// lists the other.
    package func timeToFindFriend(among count: Int) -> Seconds? {
        let room = Room(seed: seed)
        let others = (1..<count).map { _ in Gadget(.privateNode, metres: nil, using: &room.air.random).invitation }
        let pair = (1...2).map { _ in
            room.advance(by: .random(in: 0...11, using: &room.air.random))
            return room.addLaptop(.privateNode)
        }
        for (laptop, other) in zip(pair, pair.reversed()) {
            laptop.gadget.interval = interval
            laptop.befriend(others + [other.gadget.invitation])
        }
        pair[1].gadget.metres = nil
        room.advance(by: .random(in: 30...45, using: &room.air.random))
        pair[1].gadget.metres = 3
        return room.advance(atMost: 3600) { pair.allSatisfy { !$0.present.isEmpty } }
    }

    /// The least share, over the peers, of 30 s windows with a reading; idle, and with a fifth of all packets lost.
    package func coverage(among count: Int, for duration: Seconds) -> Double {
        let window: Seconds = 30
        let (room, laptop) = roomWithLaptop(fast: false)
        room.air.loss = 0.2
        let nodes = addNodes(count, to: room)
        room.advance(by: 900)
        let start = room.time
        var lastRead = Dictionary(uniqueKeysWithValues: nodes.map { ($0.credentials.id, start) })
        // Windows slide: a gap leaves empty as many of them as it is longer than one.
        var uncovered: [PeerID: Seconds] = [:]
        func noteReading(of id: PeerID, at time: Seconds) {
            uncovered[id, default: 0] += max(time - (lastRead.updateValue(time, forKey: id) ?? start) - window, 0)
        }
        laptop.onAction = { if case .record(let id, _) = $0 { noteReading(of: id, at: $1) } }
        room.change(laptop) { $0.isRecording = true }
        room.advance(by: duration)
        for node in nodes { noteReading(of: node.credentials.id, at: room.time) }
        return 1 - (uncovered.values.max() ?? 0) / (duration - window)
    }

    /// From a peer's last advert until it has left, when idle.
    package func timeToNoticeDeparture(filtersDuplicates: Bool) -> Seconds? {
        let (room, laptop) = roomWithLaptop(fast: false)
        laptop.filtersDuplicates = filtersDuplicates
        let node = addNodes(1, to: room)[0]
        room.advance(by: .random(in: 120...600, using: &room.air.random))
        room.air.remove(node)
        return room.advance(atMost: 600) { laptop.present.isEmpty }
    }

    /// Peers stay, with a tenth of all packets lost, while others pass by for a minute each; half of those show the
    /// overflow bit. A third of the peers are phones, whose addresses rotate. `eachHour` may look at the process.
    package func longStay(peers count: Int, passersBy: Int, hours: Int, eachHour: (Laptop) -> Void = { _ in })
        -> (departures: Int, present: Int)
    {
        let (room, laptop) = roomWithLaptop(fast: false)
        room.air.loss = 0.1
        let phones = (0..<count / 3).map { _ in room.air.add(.backgroundPhone, metres: 6) }
        addNodes(count - phones.count, to: room)
        let minutes = hours * 60
        var (departures, passed) = (0, 0)
        for minute in 1...minutes {
            let passing = (passed..<passersBy * minute / minutes).map {
                room.air.add($0.isMultiple(of: 2) ? .stranger : .lookalike, metres: 15)
            }
            passed += passing.count
            for (number, phone) in phones.enumerated() where (minute + number).isMultiple(of: 15) {
                room.air.rotateAddress(of: phone)
            }
            room.advance(by: 60)
            passing.forEach(room.air.remove)
            guard minute.isMultiple(of: 60) else { continue }
            departures += laptop.departures
            room.forgetHistory()
            eachHour(laptop)
        }
        return (departures, laptop.present.count)
    }

    private var kind: Gadget.Kind { sendsFrames ? .node : .oldNode }

    private func roomWithLaptop(fast: Bool) -> (Room, Laptop) {
        let room = Room(seed: seed)
        return (room, room.addLaptop(kind, fast: fast))
    }

    @discardableResult
    private func addNodes(_ count: Int, to room: Room) -> [Gadget] {
        (0..<count).map { _ in
            let node = room.air.add(kind, metres: .random(in: 1...12, using: &room.air.random))
            node.interval = interval
            node.nextAdvert = room.time + .random(in: 0..<interval, using: &room.air.random)
            return node
        }
    }
}
