import Identity
import Presence
import Simulator
import Testing

@Suite struct FriendTests {
    let room = Room()

    @Test(arguments: [Gadget.Kind.node, .privateNode], [Gadget.Kind.oldNode, .privateNode])
    func friendsFindEachOtherInAnyMixAndAStrangerSeesOnlyWhoIsPublic(one: Gadget.Kind, other: Gadget.Kind) {
        let (pair, stranger) = ([one, other].map { room.addLaptop($0) }, room.addLaptop())
        pair[0].befriend([pair[1].gadget.invitation])
        pair[1].befriend([pair[0].gadget.invitation])
        pair[1].gadget.tokens?.clockError = 240
        stranger.befriend(pair.map(\.gadget.invitation))
        room.advance(by: 1800)
        #expect(
            zip(pair, pair.reversed()).allSatisfy { $0.foundDevices[$1.gadget.id] == .immediate && $0.departures == 0 })
        #expect(
            pair.map { stranger.foundDevices[$0.gadget.id] != nil } == [one != .privateNode, other != .privateNode])
    }

    @Test(arguments: 1...5 as ClosedRange<UInt64>)
    func peopleWithThirtyFriendsAreFoundInFifteenSeconds(seed: UInt64) throws {
        var trials = Trials()
        trials.seed = seed
        #expect(try #require(trials.timeToFindFriend(among: 30)) <= 15)
    }

    @Test func repeatingAFriendsIDDoesNotMakeThemNear() {
        let (laptop, absent) = (room.addLaptop(), NodeKey())
        laptop.befriend([Invitation(of: absent, name: nil)])
        room.air.add(.node).credentials = Credentials(key: NodeKey(), override: absent.id)
        room.advance(by: 120)
        #expect(laptop.events.isEmpty)
    }

    @Test func aNewNameIsReadWithNoDeparture() {
        let (laptop, node) = (room.addLaptop(), room.air.add(.node, name: "old"))
        room.advance(by: 60)
        node.credentials = node.credentials.named("new")
        room.advance(by: 120)
        #expect(laptop.present.map(\.claim.name) == ["new"])
        #expect(laptop.departures == 0 && node.linkCount == 2)
    }
}
