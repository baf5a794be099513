import Nigh
import Testing

@Suite struct ClientTests {
    @Test func leavingTheLoopEndsTheSubscription() async throws {
        let world = try await World.running(fast: false)
        let phone = try await world.add(.phone)
        for try await devices in world.client.foundDeviceUpdates(.fast) where devices == [phone.id: .immediate] {
            #expect(try await world.client.status().activity?.fastClients.count == 1)
            break
        }
        try await world.statusReaches("nobody asks for speed") { $0.activity?.fastClients == [] }
    }

    @Test func eventsGoOnAcrossARestartAndNobodyArrivesTwice() async throws {
        let world = try await World.running()
        let first = try await world.add(.phone)
        try await world.lists(first.id)
        var events = world.client.events().makeAsyncIterator()
        func nextNews() async throws -> String? {
            while let event = try await events.next() {
                if case .peer(let change, let peer) = event.kind { return "\(change) \(peer.id)" }
            }
            return nil
        }
        #expect(try await nextNews() == "arrived \(first.id)")

        try await world.stopDaemon(by: .kill)
        try await world.startDaemon()
        try await world.lists(first.id)
        let second = try await world.add(.phone)
        #expect(try await nextNews() == "arrived \(second.id)")
    }

    @Test(arguments: [Visibility.none, .everyone])
    func aRestartRevivesAHoldOnlyIfItHides(held: Visibility) async throws {
        let world = try await World.running()
        try await world.client.withVisibility(held) {
            try await world.client.setVisibility(.friends)
            try await world.stopDaemon()
            try await world.startDaemon()
            try await world.scans(2)
            #expect(try await world.client.status().visibility == min(held, .friends))
        }
    }

    @Test func withNoDaemonCallsAndLoopsThrow() async throws {
        let world = try await World()
        let errors = [
            await #expect(throws: NighError.self) { try await world.client.peers() },
            await #expect(throws: NighError.self) { for try await _ in world.client.events() {} },
        ]
        #expect(errors.map { $0?.kind } == [.unavailable, .unavailable])
    }
}
