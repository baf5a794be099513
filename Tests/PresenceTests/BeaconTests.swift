import Presence
import Simulator
import Testing

@Suite struct BeaconTests {
    private let office = BeaconID(UUID128("00010203-0405-0607-0809-0A0B0C0D0E0F")!, major: 0x0102, minor: 0x0304)

    private func room(watching regions: Set<Region>) -> (Room, Laptop, Gadget) {
        let room = Room()
        let (laptop, beacon) = (room.addLaptop(), room.air.add(.beacon, metres: 9))
        room.air.setBeacon(office, of: beacon)
        room.change(laptop) { $0.regions = regions }
        return (room, laptop, beacon)
    }

    @Test func bothFormatsAreAsTheirSpecificationsLayThemOut() {
        let body = Array(UInt8(0)..<16) + [1, 2, 3, 4, 0xC5]
        #expect(BeaconFrame(office).payload == [0x02, 0x15] + body)
        #expect(
            BeaconFrame(company: 0x004C, payload: [0x02, 0x15] + body) == BeaconFrame(office, powerAtOneMetre: -59))
        let alternative = BeaconFrame(company: 0x0118, payload: [0xBE, 0xAC] + body + [0])
        #expect(alternative?.id == office && alternative?.format == .altBeacon && alternative?.powerAtOneMetre == -59)
        #expect(BeaconFrame(company: 0x0118, payload: [0x02, 0x15] + body) == nil)
        #expect(BeaconFrame(company: 0x004C, payload: [0x02, 0x15] + body.dropLast()) == nil)
        #expect(BeaconFrame(company: Scheme.company, payload: IdentityFrame(id: PeerID(office.uuid))!.payload) == nil)
    }

    @Test func aRegionIsReadAsPeopleWriteIt() {
        let uuid = office.uuid.text
        #expect(
            ["\(uuid)/258/772", "\(uuid.lowercased()) 258 772", "\(uuid.filter { $0 != "-" }):258:772"].allSatisfy {
                Region($0) == Region(office)
            })
        #expect(["", "\(uuid)/65536", "\(uuid)/1/2/3", "\(uuid)/x/2", "*/1"].allSatisfy { Region($0) == nil })
    }

    @Test func aRegionIsEnteredRangedAndExitedAndNoOtherBeaconIsKept() {
        let (own, other) = (Region(office.uuid, major: office.major), Region(office.uuid, major: 9))
        let (room, laptop, beacon) = room(watching: [own, other])
        room.air.setBeacon(BeaconID(Scheme.service), of: room.air.add(.beacon))
        room.advance(by: 20)
        #expect([own, other].map(laptop.engine.beacons.whereabouts) == [.inside, .outside])
        #expect(laptop.engine.beacons.present.map(\.frame.id) == [office])
        #expect(laptop.engine.beacons.present.map(\.range) == [.near])
        room.air.loss = 0.2
        #expect(room.advance(atMost: 3600) { laptop.engine.beacons.whereabouts(in: own) != .inside } == nil)
        beacon.metres = nil
        #expect(room.advance(atMost: 30) { laptop.engine.beacons.whereabouts(in: own) == .outside } != nil)
    }

    @Test func afterASleepItDoesNotKnowWhereItIsUntilItHasListened() {
        let (room, laptop, beacon) = room(watching: [Region(office)])
        room.advance(by: 20)
        room.change(laptop) { $0.hasRadio = false }
        beacon.metres = nil
        room.advance(by: 600)
        room.change(laptop) { $0.hasRadio = true }
        room.advance(by: 1)
        #expect(laptop.engine.beacons.whereabouts(in: Region(office)) == .unknown)
        #expect(room.advance(atMost: 15) { laptop.engine.beacons.whereabouts(in: Region(office)) == .outside } != nil)
    }

    @Test(arguments: [
        (Visibility.friends, Visibility.everyone, [Visibility.everyone, .friends, .friends]),
        (.everyone, .friends, [.friends, .friends, .everyone]), (.none, .everyone, [.none, .none, .none]),
    ])
    func whereItDoesNotKnowTheLowerVisibilityHolds(chosen: Visibility, place: Visibility, expected: [Visibility]) {
        var switches = Switches(choices: .init(), defaults: .init())
        switches.choose(chosen)
        let found = [Whereabouts.inside, .unknown, .outside].map {
            switches.places = [.init(place, $0)]
            return switches.visibility
        }
        #expect(found == expected)
    }

    @Test(arguments: 1...5 as ClosedRange<UInt64>) func aChannelsMessagesComeOutWholeWhateverTheFrameSize(seed: UInt64)
    {
        var random = SeededRandom(seed: seed)
        let size = Int.random(in: 20...512, using: &random)
        var (sender, receiver) = (ChannelPipe(frameSize: size), ChannelPipe(frameSize: size))
        let messages = [0, size - 1, size, Limits.channelMessageBytes].map {
            (0..<$0).map { _ in UInt8.random(in: 0...255, using: &random) }
        }
        for message in messages + [messages[3] + [0]] { sender.send(message) }
        let frames = Array(sequence(state: sender) { $0.nextFrame() })
        #expect(frames.allSatisfy { $0.count <= size })
        #expect(frames.map(ChannelPipe.promisesMore) == frames.dropLast().map { _ in true } + [false])
        #expect(
            frames.map { receiver.receive($0) }.filter { $0 != .piece } == messages.map(ChannelPipe.Arrival.message) + [
                .end
            ])
    }
}
