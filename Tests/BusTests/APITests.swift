import DBus
import Linux
import Nigh
import Presence
import Simulator
import Systemd
import Testing

@Suite struct APITests {
    @Test func itStaysOffTheAirUntilToldAndTheSwitchesPersist() async throws {
        let world = try await World()
        try await world.startDaemon()
        try await world.statusReaches("it has a radio") { $0.isBluetoothAvailable && $0.state == .stopped }
        #expect(try await world.radio { Array($0.calls.keys) } == ["GetManagedObjects"])

        #expect(try await world.busctl("StartBroadcasting").status == 0)
        #expect(try await world.busctl("StartDetecting").status == 0)
        try await world.stopDaemon()
        try await world.startDaemon()
        try await world.statusReaches("it is on again") { $0.isOnAir && $0.state == .running }

        try await world.client.stopBroadcasting()
        try await world.radioReaches("nothing is registered") {
            $0.adapter!.registrar.adverts.isEmpty && $0.adapter!.registrar.characteristics.isEmpty
        }
        #expect(try await world.client.status().isDetecting)
    }

    @Test func signalsGoToSubscribersOnly() async throws {
        let world = try await World.running()
        let (subscriber, bystander) = (try await RawClient(in: world), try await RawClient(in: world))
        try await subscriber.call("Subscribe", .properties(["found_devices": .bool(true)]))
        let phone = try await world.add(.phone)
        try await world.lists(phone.id)
        try await world.move(phone, to: 9)
        try await until("it is told") {
            try await Set(subscriber.signals).isSuperset(of: ["PeerArrived", "PeerRangeChanged", "FoundDevices"])
        }
        try await subscriber.call("Unsubscribe")
        let before = try await subscriber.signals
        try await world.client.stopDetecting()
        for client in [subscriber, bystander] { try await client.call("GetPeers") }
        #expect(try await subscriber.signals == before)
        #expect(try await bystander.signals == [])
    }

    @Test func aLongPollAnswersAtTheChangeOrAtOnceOrEmpty() async throws {
        let world = try await World.running()
        try await world.statusReaches("it has settled") { $0.isOnAir }
        let client = try await RawClient(in: world)
        let cursor = try await client.call("GetPeers")[0]
        #expect(
            try await client.call("WaitForChanges", cursor, .uint32(50)) == [
                cursor, .bool(false), .array(of: "a{sv}", []),
            ])

        async let waiting = client.call("WaitForChanges", cursor, .uint32(80_000))
        let phone = try await world.add(.phone)
        let answer = try await waiting
        #expect(
            answer[2].items.map { [$0.properties?["event"], $0.properties?["id"]] } == [
                [.string("arrived"), .string(phone.id)]
            ])
        #expect(try await client.call("WaitForChanges", cursor, .uint32(80_000)) == answer)

        try await world.stopDaemon()
        try await world.startDaemon()
        #expect(try await client.call("WaitForChanges", answer[0], .uint32(80_000))[1] == .bool(true))
    }

    @Test func badCallsGetNamedErrors() async throws {
        let world = try await World()
        try world.configure("MaxVisibility=friends")
        try await world.startDaemon()
        let client = try await RawClient(in: world)
        let errors = [
            await #expect(throws: BusError.self) {
                try await client.call("SetVisibility", .string("loudly"), .uint32(0))
            },
            await #expect(throws: BusError.self) { try await client.call("HoldVisibility", .string("everyone")) },
            await #expect(throws: BusError.self) {
                try await client.call("Subscribe", .properties(["fast": .int32(1)]))
            },
            await #expect(throws: BusError.self) {
                try await client.call("SetCorrection", .string("a"), .double(.nan))
            },
            await #expect(throws: BusError.self) { try await client.call("Pause", .string("1h")) },
            await #expect(throws: BusError.self) { try await client.call("Explode") },
        ]
        #expect(
            errors.map { $0?.kind } == [
                "InvalidArgument", "AboveMaxVisibility", "InvalidArgument", "InvalidArgument", "InvalidArgs",
                "UnknownMethod",
            ])
    }

    @Test func aHoldAndATimedVisibilityEndByThemselves() async throws {
        let world = try await World()
        try await world.startDaemon()
        try await world.client.withVisibility(.everyone) { try await world.radioReaches("it is on the air", \.isOnAir) }
        try await world.radioReaches("it is off the air") { !$0.isOnAir }

        try await world.client.setVisibility(.everyone, for: .seconds(2))
        try await world.statusReaches("it has fallen back") { $0.visibility == .none }
        #expect(world.log.split(separator: "\n").count { $0.contains("Visible to everyone") } == 2)
    }

    @Test func whileHiddenItConnectsOnlyForASubscriberThatAsksAndSaysNothingOfItself() async throws {
        let world = try await World.running()
        try await world.client.stopBroadcasting()
        let node = try await world.add(.oldNode)
        try await world.scans(2)
        #expect(try await world.radio { $0[node].linkCount } == 0)

        _ = try await world.client.foundDeviceUpdates(.read).first { $0[node.id] == .immediate }
        #expect(try await world.radio { $0[node].introductions } == [])
    }

    @Test func theSubscriberPastTheLimitIsRefused() async throws {
        let world = try await World()
        try await world.startDaemon()
        let (loop, address) = (try await LoopThread { (loop: $0, held: Held()) }, world.bus.address)
        try await loop.run { state in
            state.held.connections = try (0...Limits.subscribers).map { _ in
                try Connection(address: address, on: state.loop)
            }
            for connection in state.held.connections {
                connection.call(
                    .call(BusAPI.name, BusAPI.path, BusAPI.interface, "Subscribe", [.properties([:])]), timeout: 90
                ) {
                    [unowned held = state.held] in held.answers.append($0)
                }
            }
        }
        try await until("all are answered") { try await loop.run { $0.held.answers.count } > Limits.subscribers }
        let refusals = try await loop.run {
            $0.held.answers.compactMap { if case .failure(let error) = $0 { error.name } else { nil } }
        }
        #expect(refusals == ["org.nigh.Nigh1.Error.LimitExceeded"])
    }

    private final class Held {
        var connections: [Connection] = []
        var answers: [Result<[Value], BusError>] = []
    }
}
