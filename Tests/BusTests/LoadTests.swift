import Linux
import Nigh
import Presence
import Simulator
import Testing

/// One at a time, since each takes a core.
@Suite(.serialized) struct LoadTests {
    @Test func twentyThousandPassingAddressesLeaveNoTrace() async throws {
        let world = try await World.running()
        let phone = try await world.add(.phone)
        try await world.lists(phone.id)
        var megabytes: [Double] = []
        for _ in 1...20 {
            try await world.radio { $0.adapter!.showPassersBy(1_000) }
            // The answer comes after the daemon has read all that went before.
            _ = try await world.radio(awaiting: {
                $0.adapter!.registrar.request(Scheme.idCharacteristic, by: $0.device(phone), reply: $1)
            })
            megabytes.append(ThisProcess.residentMegabytes(of: world.daemon!.id))
        }
        #expect(megabytes[19] - megabytes[4] < 1)
        try await world.lists(world.add(.phone).id)
        #expect(try await world.radio { [$0.calls["GetManagedObjects"], $0.dialled.count] } == [1, 2])
        #expect(
            try Files.entries(of: world.path("state"))
                == ["choices", "identity", "machine"].map { world.path("state/" + $0) })
    }

    @Test func aSubscriberThatStopsReadingStallsNobodyAndCatchesUp() async throws {
        let world = try await World.running()
        let (stalled, healthy) = (try world.spawn("watch", "--json"), try world.spawn("watch"))
        for watcher in [stalled, healthy] { try await watcher.prints("state") }
        stalled.process.send(.freeze)
        // Stopping empties the list, so each round brings a full table of arrivals.
        for _ in 1...4 {
            try await world.client.stopDetecting()
            try await world.client.startDetecting()
            try await world.radio { $0.adapter!.showMadeUpFrames(Limits.peers + 10) }
            try await until("the table is full") { try await world.client.foundDevices().count == Limits.peers }
        }
        let phone = try await world.add(.phone)
        try await healthy.prints(phone.id)
        stalled.process.send(.thaw)
        try await stalled.prints(phone.id)
    }
}
