import Presence
import Simulator
import Testing

/// What the scheme takes of the radio, whatever goes on around it.
@Suite struct NeighbourTests {
    /// Peers that keep vanishing ask for all the confirming scans that the budget allows.
    private func restlessRoom(seed: UInt64, fast: Bool = false, audio: Bool = false, advertsTakeTurns: Bool = false)
        -> (Laptop, ClosedRange<Seconds>)
    {
        let room = Room(seed: seed)
        let laptop = room.addLaptop(fast: fast)
        room.change(laptop) { ($0.isAudioPlaying, $0.ownAdvertsTakeTurns) = (audio, advertsTakeTurns) }
        let peers = [Gadget.Kind.phone, .node, .oldNode, .backgroundPhone].map { room.air.add($0) }
        let start = room.time
        while room.time < start + 900 {
            let peer = peers.randomElement(using: &room.air.random)!
            peer.metres = peer.metres == nil ? 3 : nil
            room.advance(by: .random(in: 1...20, using: &room.air.random))
        }
        return (laptop, start...room.time)
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>, [(false, 0.2), (true, 0.05)])
    func noFiveMinutesPassTheDutyLimit(seed: UInt64, limit: (audio: Bool, duty: Double)) {
        let (laptop, span) = restlessRoom(seed: seed, audio: limit.audio)
        let duties = stride(from: span.lowerBound, to: span.upperBound - 300, by: 5).map {
            laptop.duty(in: $0...$0 + 300)
        }
        #expect(duties.max()! <= limit.duty)
        #expect(duties.min()! > limit.duty / 2)
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>, [false, true])
    func aMouseGetsAFreeSecondInEveryFive(seed: UInt64, fast: Bool) {
        let (laptop, span) = restlessRoom(seed: seed, fast: fast)
        #expect(laptop.bursts.allSatisfy { $0.length <= 4 })
        #expect(zip(laptop.bursts, laptop.bursts.dropFirst()).allSatisfy { $1.lowerBound - $0.upperBound >= 1 })
        #expect((laptop.duty(in: span) > 0.7) == fast)
    }

    @Test(arguments: [false, true])
    func twoAdvertsEachGetATurnBetweenBursts(fast: Bool) {
        let (laptop, _) = restlessRoom(seed: 1, fast: fast, advertsTakeTurns: true)
        #expect(laptop.bursts.count > 80)
        #expect(laptop.bursts.allSatisfy { $0.length < 2 })
        let pairs = zip(laptop.bursts, laptop.bursts.dropFirst())
        #expect(pairs.allSatisfy { $1.lowerBound - $0.upperBound > 2.5 })
        // The others were cut short for a dial.
        let whole = pairs.filter { burst, _ in burst.length > 1.35 }
        #expect(whole.count > 40 && whole.allSatisfy { $1.lowerBound - $0.lowerBound > 4 })
    }

    @Test func aMouseGetsTheRadioFirstAfterAResume() {
        let room = Room()
        let laptop = room.addLaptop(fast: true)
        room.change(laptop) { $0.hasRadio = false }
        room.advance(by: 600)
        room.tell(laptop, .resumed)
        room.change(laptop) { $0.hasRadio = true }
        let resumed = room.time
        room.advance(by: 10)
        #expect((3...5).contains(laptop.bursts.first { $0.upperBound > resumed }!.lowerBound - resumed))
    }

    @Test func audioAllowsFewerLinksAndServiceReturnsAfterIt() {
        let room = Room()
        let laptop = room.addLaptop()
        room.change(laptop) { $0.isAudioPlaying = true }
        for _ in 1...30 { room.air.add(.phone) }
        room.advance(by: 60)
        #expect((1...9).contains(room.links.count))
        room.change(laptop) { $0.isAudioPlaying = false }
        room.advance(by: 60)
        #expect(laptop.present.count == 30)
    }

    @Test func anEmptyRoomWakesItLessThanOnceASecond() {
        let room = Room()
        let laptop = room.addLaptop()
        var wakes = Set<Seconds>()
        room.advance(atMost: 600) {
            wakes.insert(laptop.engine.nextWake!)
            return false
        }
        #expect(wakes.count < 200)
    }
}
