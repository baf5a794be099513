import Presence
import Simulator
import Testing
import Toss

@Suite struct TossTests {
    private func host(_ major: UInt16, minor: UInt16 = 0) -> BeaconID {
        BeaconID(Bouquet.host, major: major, minor: minor)
    }

    @Test(arguments: [nil, 7] as [UInt16?]) func everyGuestSeesTheResultAndOneWins(sharedNumber: UInt16?) {
        let (times, winners) = Trials().toss(guests: 12, sharedNumber: sharedNumber)
        #expect(winners == 1)
        #expect(times[5] <= 1 && times[11] <= 3)
    }

    @Test func theDrawIsUniformAmongGuestsAndNotAmongNumbers() throws {
        let guests = [(1, 0x8001), (1, 0x8002), (1, 0), (2, 0)].map { BeaconID(Bouquet.guest, major: $0, minor: $1) }
        var (wins, random) = ([BeaconID: Int](), SeededRandom(seed: 1))
        for _ in 0..<4_000 {
            var host = TossHost()
            wins[try host.toss(among: guests + [BeaconID(Bouquet.guest)], at: 0, using: &random), default: 0] += 1
        }
        #expect(Set(wins.keys) == Set(guests))
        #expect(wins.values.allSatisfy { abs($0 - 1_000) <= 100 })
    }

    @Test func theResultLastsThirtySecondsAndZeroComesBeforeAnotherToss() throws {
        var (tosser, random) = (TossHost(), SeededRandom(seed: 1))
        let guests = [BeaconID(Bouquet.guest, major: 9, minor: 0x9000)]
        #expect(throws: TossHost.Refusal.nobody) { try tosser.toss(among: [], at: 0, using: &random) }
        try tosser.toss(among: guests, at: 0, using: &random)
        tosser.advance(to: 29.9)
        #expect(tosser.beacon == host(9, minor: 0x9000))
        tosser.advance(to: 30)
        #expect(tosser.beacon == host(0))
        #expect(throws: TossHost.Refusal.tooSoon) { try tosser.toss(among: guests, at: 31, using: &random) }
        tosser.advance(to: 38)
        #expect(try tosser.toss(among: guests, at: 38, using: &random) == guests[0])
    }

    @Test func whenTheAppNamesASharedNumberTheLowerMinorWins() {
        var guests = [0x8001, 0x8002].map { TossGuest(number: 5, tieBreak: $0) }
        let others = guests.map { ($0.id, Seconds(1)) }
        for index in guests.indices {
            _ = guests[index].take([(host(0), 0)])
            _ = guests[index].take([(host(0), 0), (host(5), 1), others[1 - index]])
        }
        #expect(guests.map(\.phase) == [.won, .lost])
    }

    @Test func whenOurHostDrawsTheAppNoNighGuestWithItsNumberWins() throws {
        var (tosser, guest, random) = (TossHost(), TossGuest(number: 5, tieBreak: 0x8001), SeededRandom(seed: 1))
        _ = guest.take([(tosser.beacon, 0)])
        try tosser.toss(among: [BeaconID(Bouquet.guest, major: 5)], at: 1, using: &random)
        _ = guest.take([(tosser.beacon, 1)])
        #expect(guest.phase == .lost)
    }

    @Test func aLatecomerWaitsAndAnOldResultIsNotANewOne() {
        var guest = TossGuest(number: 5, tieBreak: 0x8001)
        let result = host(5, minor: 0x8001)
        let story: [[(id: BeaconID, time: Seconds)]] = [
            [(result, 0)], [(result, 1), (host(0), 2)], [(result, 1), (host(0), 5)], [(result, 1), (host(0), 8)],
            [(result, 9), (host(0), 8)], [],
        ]
        let phases = story.map { heard in
            _ = guest.take(heard)
            return guest.phase
        }
        #expect(phases == [.searching, .searching, .joined, .joined, .won, .searching])
    }
}
