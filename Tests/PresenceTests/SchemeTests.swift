import Identity
import Presence
import Simulator
import Testing

@Suite struct SchemeTests {
    let room = Room()

    @Test func aPeerIsReadOnceAndFollowedUntilItIsCleared() {
        let laptop = room.addLaptop()
        let phone = room.air.add(.phone, metres: 2)
        for (metres, range) in [(2, Proximity.immediate), (8, .near), (20, .far)] {
            phone.metres = Double(metres)
            room.advance(by: 40)
            #expect(laptop.foundDevices == [phone.id: range])
        }
        phone.metres = nil
        #expect(room.advance(atMost: 30) { laptop.foundDevices == [phone.id: .unknown] } != nil)
        #expect(room.advance(atMost: 30) { laptop.foundDevices.isEmpty } != nil)
        #expect(laptop.events.map(\.change) == [.arrived, .range, .range, .left])

        room.advance(by: 300)
        phone.metres = 2
        room.advance(by: 12)
        #expect(laptop.foundDevices == [phone.id: .immediate])
        #expect(phone.linkCount == 1)
    }

    @Test func theClearTimerLeavesAPeerThatIsStillHeard() {
        var settings = Settings()
        settings.clearInterval = 1
        let laptop = room.addLaptop(settings: settings)
        let (stays, goes) = (room.air.add(.node), room.air.add(.node))
        room.advance(by: 30)
        goes.metres = nil
        #expect(room.advance(atMost: 120) { laptop.foundDevices[stays.id] == nil } == nil)
        #expect(laptop.foundDevices == [stays.id: .immediate])
    }

    @Test func aPhoneThatGoesIntoTheBackgroundStaysOnePeer() {
        let laptop = room.addLaptop()
        let phone = room.air.add(.phone)
        for kind in [Gadget.Kind.phone, .backgroundPhone, .stranger] {
            phone.kind = kind
            room.advance(by: 60)
        }
        #expect(laptop.events.map(\.change) == [.arrived])
        #expect(phone.linkCount == 1)
    }

    @Test func aWrongGuessCostsOneLinkAndAStrangerNone() {
        let laptop = room.addLaptop(fast: true)
        let gadgets = [Gadget.Kind.backgroundPhone, .lookalike, .stranger].map { room.air.add($0) }
        room.advance(by: 600)
        #expect(gadgets.map(\.linkCount) == [1, 1, 0])
        #expect(laptop.foundDevices == [gadgets[0].id: .immediate])
    }

    @Test(arguments: [false, true])
    func aRotatingAddressIsReadOnceEachAndNeverLeaves(fast: Bool) {
        let laptop = room.addLaptop(fast: fast)
        let phone = room.air.add(.backgroundPhone)
        for _ in 1...8 {
            room.advance(by: 101)
            room.air.rotateAddress(of: phone)
        }
        #expect(phone.linkCount == 8)
        #expect(laptop.events.map(\.change) == [.arrived])
    }

    @Test func aNewIDAtAnOldAddressIsNoticedFromTheTag() {
        let laptop = room.addLaptop()
        let node = room.air.add(.oldNode)
        room.advance(by: 30)
        node.credentials = Credentials(key: NodeKey())
        room.advance(by: 90)
        #expect(laptop.foundDevices == [node.id: .immediate])
    }

    @Test func aNodeIsListedFromItsFrameBeforeAnyLink() {
        let laptop = room.addLaptop(fast: true)
        let node = room.air.add(.node, name: "desk")
        room.advance(atMost: 1) { !laptop.present.isEmpty }
        #expect(laptop.present.map(\.claim) == [Claim(id: node.credentials.id)])
        #expect(node.linkCount == 0)
        room.advance(by: 10)
        #expect(laptop.present.map(\.claim) == [Claim(id: node.credentials.id, name: "desk", isVerified: true)])
    }

    @Test(
        arguments: 1...10 as ClosedRange<UInt64>,
        [[Gadget.Kind.node, .node], [.node, .oldNode], [.oldNode, .oldNode]])
    func twoNodesStartedTogetherNeedOneLink(seed: UInt64, kinds: [Gadget.Kind]) {
        let room = Room(seed: seed)
        let laptops = kinds.map { room.addLaptop($0) }
        room.advance(by: 180)
        #expect(room.links.count == 1)
        #expect(laptops.map { $0.present.map(\.claim.isVerified) } == [[true], [true]])
    }

    @Test func anImpostorChangesNothingOfAVerifiedPeer() {
        let laptop = room.addLaptop(fast: true)
        let node = room.air.add(.node, metres: 20, name: "real")
        room.advance(by: 20)
        let impostor = room.air.add(.node, metres: 1)
        impostor.credentials = Credentials(key: NodeKey(), override: node.credentials.id, name: "false")
        room.advance(by: 120)
        #expect(laptop.present.map(\.claim) == [Claim(id: node.credentials.id, name: "real", isVerified: true)])
        #expect(laptop.foundDevices == [node.id: .far])
        node.metres = nil
        room.advance(by: 30)
        #expect(laptop.present.isEmpty)
    }

    @Test(arguments: 1...6 as ClosedRange<UInt64>)
    func aVerifiedNodeThatChangesAdapterNeverLeaves(seed: UInt64) {
        let room = Room(seed: seed)
        let (laptop, other) = (room.addLaptop(), room.addLaptop())
        room.advance(by: 120)
        other.gadget.address = Address(number: 1, isRandom: false)
        room.advance(by: 120)
        #expect(laptop.departures == 0)
        #expect(laptop.present.map(\.address) == [other.gadget.address])
    }

    @Test func aNodeThatWasReadWithNoTagIsAskedForProofOnceItShowsOne() {
        let (laptop, node) = (room.addLaptop(), room.air.add(.phone))
        room.advance(by: 30)
        node.kind = .oldNode
        room.advance(by: 120)
        #expect(laptop.present.map(\.claim.isVerified) == [true])
        #expect(node.linkCount == 2)
    }

    @Test func aHiddenLaptopOpensNoLink() {
        let laptop = room.addLaptop()
        room.change(laptop) { ($0.mayConnect, $0.ownTag) = (false, nil) }
        let node = room.air.add(.node)
        room.air.add(.phone)
        room.advance(by: 300)
        #expect(laptop.dials.isEmpty)
        #expect(laptop.foundDevices == [node.id: .immediate])
    }

    @Test func peersThatFailHoldNobodyUpAndAreTriedEverLessOften() {
        let laptop = room.addLaptop(fast: true)
        let scripts: [[Gadget.Conduct]] = [
            [.aborts, .aborts, .answers], [.staysSilent], [.lacksService, .answers], [.answers],
        ]
        let phones = scripts.map { script in
            let phone = room.air.add(.phone)
            phone.conduct = script
            return phone
        }
        room.advance(by: 60)
        #expect(phones.map { laptop.foundDevices[$0.id] != nil } == [true, false, true, true])
        room.advance(by: 1800)
        #expect((4...7).contains(phones[1].linkCount))
        #expect(laptop.departures == 0)
    }

    @Test(arguments: [Seconds(60), 28_800])
    func timeSpentBlindIsNobodysAbsence(outage: Seconds) {
        let laptop = room.addLaptop()
        let phone = room.air.add(.phone)
        room.advance(by: 60)
        room.change(laptop) { $0.hasRadio = false }
        room.advance(by: outage)
        room.change(laptop) { $0.hasRadio = true }
        room.advance(by: 60)
        #expect(laptop.departures == 0)
        #expect(laptop.foundDevices == [phone.id: .immediate])
    }

    @Test func afterANightsSleepYesterdaysPeersAreNotListedAndLeaveOnlyOnceListenedFor() {
        let laptop = room.addLaptop()
        room.air.add(.phone)
        room.advance(by: 60)
        room.change(laptop) { $0.hasRadio = false }
        room.air.gadgets[1].metres = nil
        room.advance(by: 8 * 3600)
        room.change(laptop) { $0.hasRadio = true }
        #expect(laptop.present.isEmpty)
        #expect(laptop.departures == 0)
        room.advance(by: 30)
        #expect(laptop.departures == 1)
    }
}
