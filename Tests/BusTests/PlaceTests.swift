import Linux
import Nigh
import Presence
import Simulator
import Testing

@Suite struct PlaceTests {
    private let office = BeaconID(Scheme.idCharacteristic, major: 1, minor: 2)

    @Test(arguments: [false, true]) func oneFreshLaptopHearsAnothersBeaconUntilItsUserStopsIt(isLegacy: Bool)
        async throws
    {
        let sender = try await World.fresh(isLegacy: isLegacy)
        let listener = try await World.fresh(beside: sender)
        let command = try sender.spawn("beacon", "transmit", office.description)
        try await command.prints("Sending")
        try await sender.stopDaemon(by: .kill)
        try await sender.startDaemon()
        try await sender.statusReaches("it is sent again", \.isTransmitting)
        let lease = try await listener.client.lease()
        try await lease.holdDetecting()
        try await lease.monitor([Region(office.uuid)])
        #expect(try await lease.news.first { _ in true } == .region(Region(office.uuid), isInside: true))
        #expect(
            try await listener.nighctl("beacons", "--json").json.map { $0["region"] as? String } == [office.description]
        )
        try await sender.nighctl("stop")
        #expect(try await command.finished().status == 4)
        try await sender.radioReaches("it is silent") { $0.adapter!.registrar.adverts.isEmpty }
    }

    @Test func aCapOnVisibilityForbidsBeaconsAndChannels() async throws {
        let world = try await World()
        try world.configure("MaxVisibility=friends")
        try await world.startDaemon()
        #expect(try await world.nighctl("beacon", "transmit").status == 5)
        #expect(try await world.nighctl("checkin").status == 5)
        let roster = try await world.write("name,id\na,\(world.id)", to: "class.csv")
        let roll = try await world.nighctl("attendance", "--roster", roster, "--output", "-")
        #expect(roll.status == 5 && roll.output == "")
        #expect(
            try await world.nighctl("place", "add", "a", office.description, "--visibility", "everyone").status == 5)
    }

    @Test func aPlaceReachesWatchAndHooksAndItsVisibilityEndsWithASleep() async throws {
        let world = try await World.running()
        try await world.client.setVisibility(.friends)
        let beacon = try await world.addBeacon(office)
        try Files.makeDirectory(world.path("config/nigh/hooks"))
        try Files.replace(
            world.path("config/nigh/hooks/print"), with: "#!/bin/sh\necho \"$NIGH_EVENT $NIGH_PLACE\"", mode: 0o700)
        #expect(try await world.nighctl("place", "add", "$(Lon don)", "--visibility", "everyone").status == 0)
        try await world.stopDaemon()
        try await world.startDaemon()
        let (watch, agent) = (try world.spawn("watch", "--json"), try world.startAgent())
        try await watch.tells(of: "entered")
        try await agent.prints("entered")
        try await world.radioReaches("it is on the air", \.isOnAir)

        try await world.radio { $0.setAsleep(true) }
        try await world.statusReaches("it is private") { $0.visibility == .friends }
        try await world.move(beacon, to: nil)
        try await world.radio { $0.setAsleep(false) }
        try await watch.tells(of: "exited")
        try await agent.prints("exited")
        #expect(agent.output == "entered $(Lon don)\nexited $(Lon don)\n")
        #expect(watch.values("visibility", of: "state").suffix(2).allSatisfy { $0 == "friends" })
        #expect(
            !world.log.contains("Lon don")
                && !world.log.split(separator: "Nigh is blind")[1...].joined().contains("Visible"))
    }

    @Test func aDropInsPlaceIsLoggedIfAskedAndIsNotTheUsersToRemove() async throws {
        let world = try await World()
        try world.configure(
            "Detecting=yes\nLogPlaces=yes\n[place \"Café\"]\nregion = \(office.uuid.text.lowercased())\nVisibility=friends"
        )
        try await world.addBeacon(office)
        try await world.startDaemon()
        try await world.statusReaches("it is visible to friends") { $0.visibility == .friends }
        try await until("it is logged") { world.log.contains("NIGH_PLACE=Café") }
        #expect(try await world.nighctl("place", "remove", "café").errors.contains("administrator"))
    }

    @Test func aCopyOfTheStateOnOtherHardwareGetsANewID() async throws {
        let world = try await World()
        func id(onHardware digit: Character) async throws -> String {
            try world.write(String(repeating: digit, count: 32), to: "product-uuid")
            let daemon = try Command(world.daemonCommand, environment: ["CREDENTIALS_DIRECTORY": world.folder.path])
            try await until("it answers") { (try? await world.id) != nil }
            let id = try await world.id
            daemon.process.send(.terminate)
            try await daemon.finished()
            return id
        }
        let ids = [
            try await id(onHardware: "1"), try await id(onHardware: "1"), try await id(onHardware: "2"),
            try await id(onHardware: "2"),
        ]
        #expect(ids[0] == ids[1] && ids[1] != ids[2] && ids[2] == ids[3])
        #expect(try Files.read(world.path("state/identity.\(ids[0])")).contains(ids[0]))
    }
}
