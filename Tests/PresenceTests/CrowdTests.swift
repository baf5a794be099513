import Presence
import Simulator
import Testing

/// `nigh-sim bench` runs the same scenes at full size.
@Suite struct CrowdTests {
    @Test(arguments: [(true, 5.0), (false, 15)])
    func aRoomOfFiftyIsListedInTime(fast: Bool, target: Seconds) throws {
        #expect(try #require(Trials().timeToList(nodes: 50, fast: fast)) <= target)
    }

    @Test func tenPhonesThatComeTogetherAreReadAfterOneLook() {
        let room = Room()
        let laptop = room.addLaptop(fast: true)
        room.advance(by: 1)
        for _ in 1...10 { room.air.add(.phone) }
        room.advance(atMost: 30) { laptop.present.count == 10 }
        #expect(laptop.present.count == 10)
        #expect(laptop.bursts.count == 1)
    }

    @Test func nodesStartedTogetherVerifyOverOneLinkAPair() throws {
        let (time, links, departures) = Trials().verification(among: 12)
        #expect(try #require(time) <= 180)
        #expect(links == 1)
        #expect(departures == 0)
    }

    @Test func everyPeerIsHeardInEveryHalfMinuteDespiteLoss() {
        #expect(Trials().coverage(among: 10, for: 1200) >= 0.999)
    }

    @Test(arguments: 1...10 as ClosedRange<UInt64>, [false, true])
    func aDepartureIsNoticedInHalfAMinute(seed: UInt64, filtersDuplicates: Bool) throws {
        var trials = Trials()
        trials.seed = seed
        #expect(try #require(trials.timeToNoticeDeparture(filtersDuplicates: filtersDuplicates)) <= 30)
    }

    @Test func hoursOfPassersByBringNoFalseDeparture() {
        let (departures, present) = Trials().longStay(peers: 12, passersBy: 400, hours: 3)
        #expect(departures == 0)
        #expect(present == 12)
    }

    @Test func aFloodOfFramesPushesNobodyOutAndLeavesRoomForARealPeer() {
        let room = Room()
        let laptop = room.addLaptop(fast: true)
        let known = [room.air.add(.phone), room.air.add(.node)]
        room.advance(by: 20)
        for _ in 1...3 * Limits.peers {
            let id = PeerID(
                UUID128(bytes: (0..<16).map { _ in UInt8.random(in: 0 ... .max, using: &room.air.random) })!)
            let address = Address(number: room.air.random.next(), isRandom: true)
            let data = [Scheme.company: IdentityFrame(id: id)!.payload]
            room.tell(laptop, .advert(Advert(address: address, rssi: -50, manufacturerData: data)))
        }
        #expect(laptop.engine.peers.count == Limits.peers)
        #expect(laptop.engine.peers.isOverflowing)
        let newcomer = room.air.add(.phone)
        room.advance(by: 5)
        #expect((known + [newcomer]).allSatisfy { laptop.foundDevices[$0.id] == .immediate })
    }

    @Test func aFloodOfAddressesThatNeverAnswerCostsNoKnownPeer() {
        let room = Room()
        let laptop = room.addLaptop()
        let phone = room.air.add(.phone)
        room.advance(by: 20)
        for _ in 1...600 {
            for _ in 1...20 {
                let address = Address(number: room.air.random.next(), isRandom: true)
                room.tell(laptop, .advert(Advert(address: address, rssi: -50, services: [Scheme.service])))
            }
            room.advance(by: 1)
        }
        #expect(laptop.events.map(\.change) == [.arrived])
        #expect(Double(laptop.dials.count) * Engine.dialDeadline < 600 * 0.3)

        let newcomer = room.air.add(.phone)
        room.advance(by: 120)
        #expect(laptop.foundDevices == [phone.id: .immediate, newcomer.id: .immediate])
    }

    @Test func privateAddressesAreForgottenInHoursAndLastingOnesAreNot() {
        let room = Room()
        let laptop = room.addLaptop()
        let gadgets = [Gadget.Kind.phone, .lookalike, .oldNode].map { room.air.add($0) }
        room.advance(by: 60)
        #expect(laptop.engine.cachedAddressCount == 3)
        for gadget in gadgets { gadget.metres = nil }
        room.advance(by: 3 * 3600)
        #expect(laptop.engine.cachedAddressCount == 1)
    }

    @Test func theCacheIsBoundedAndKeepsAPeerThatIsHere() {
        let room = Room()
        let laptop = room.addLaptop(fast: true)
        let phone = room.air.add(.phone)
        for number in 0..<UInt64(Limits.cachedAddresses + 3_000) {
            if number.isMultiple(of: 5_000) { room.advance(by: 6) }
            room.tell(laptop, .introduced(Address(number: number, isRandom: true), Claim(id: PeerID("\(number)")!)))
        }
        room.advance(by: 20)
        #expect(laptop.engine.cachedAddressCount <= Limits.cachedAddresses)
        #expect(phone.linkCount == 1)
    }

    /// Whatever happens, each peer's story is well formed, and nothing is done with a radio that may not be used.
    @Test(arguments: 1...25 as ClosedRange<UInt64>)
    func anyHistoryKeepsTheRules(seed: UInt64) {
        let room = Room(seed: seed)
        var random = SeededRandom(seed: seed)
        let laptop = room.addLaptop()
        let peers = [Gadget.Kind.phone, .node, .oldNode, .backgroundPhone, .lookalike].map { room.air.add($0) }
        var (present, isScanning) = (Set<PeerID>(), true)
        laptop.onAction = { [unowned laptop] action, _ in
            let conditions = laptop.engine.conditions
            switch action {
            case .announce(.arrived, let peer): present.insert(peer.claim.id)
            case .announce(.left, let peer): #expect(present.remove(peer.claim.id) != nil)
            case .announce(_, let peer): #expect(present.contains(peer.claim.id) && peer.range != .unknown)
            case .startScan:
                #expect(conditions.hasRadio && conditions.isDetecting && !isScanning)
                isScanning = true
            case .stopScan: isScanning = false
            case .dial: #expect(conditions.hasRadio && conditions.isDetecting && conditions.mayConnect && !isScanning)
            default: break
            }
        }
        let switches: [WritableKeyPath<Conditions, Bool>] = [
            \.hasRadio, \.isDetecting, \.mayConnect, \.wantsSpeed, \.isAudioPlaying,
        ]
        for _ in 1...60 {
            let peer = peers.randomElement(using: &random)!
            peer.metres = [nil, 1, 8, 25].randomElement(using: &random)!
            peer.conduct = [[.answers, .aborts, .staysSilent].randomElement(using: &random)!, .answers]
            room.change(laptop) {
                $0[keyPath: switches.randomElement(using: &random)!] = .random(in: 0..<4, using: &random) > 0
            }
            room.advance(by: .random(in: 0...25, using: &random))
            #expect(present.isSuperset(of: laptop.present.map(\.claim.id)))
        }
    }
}
