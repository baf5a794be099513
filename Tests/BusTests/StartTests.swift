import Linux
import Nigh
import Testing

@Suite struct StartTests {
    @Test func theKeyIsPrivateAndKeptAndTheIDCanBeOverridden() async throws {
        let world = try await World()
        var ids: [String] = []
        for setting in ["", "Identifier=00112233-4455-6677-8899-aabbccddeeff", ""] {
            try world.configure(setting)
            try await world.startDaemon()
            ids.append(try await world.client.status().id)
            try await world.stopDaemon()
        }
        #expect(ids == [ids[0], "00112233-4455-6677-8899-AABBCCDDEEFF", ids[0]])
        #expect(try Files.permissions(of: world.path("state/identity")) == 0o600)
    }

    @Test(arguments: ["identity", "choices", "calibrations", "people", "history", "tokens"])
    func aDamagedFileIsReportedAndKept(name: String) async throws {
        let world = try await World()
        try Files.makeDirectory(world.path("state"))
        try Files.replace(world.path("state/" + name), with: "[Nigh]\nVersion=1\n")
        let daemon = try await Command(world.daemonCommand).finished()
        #expect(daemon.status == 78)
        #expect(daemon.errors.contains(world.path("state/" + name)))
        #expect(try Files.read(world.path("state/" + name)) == "[Nigh]\nVersion=1\n")
    }

    @Test(arguments: [[], ["--check-config"]])
    func aWrongDropInStopsIt(option: [String]) async throws {
        let world = try await World()
        try Files.makeDirectory(world.path("nighd.conf.d"))
        try Files.replace(world.path("nighd.conf.d/a.conf"), with: "[Nigh]\nLogRanges=some\n")
        let daemon = try await Command(world.daemonCommand + option).finished()
        #expect(daemon.status == 78)
        #expect(daemon.errors.contains("a.conf:2") && daemon.errors.contains("changes, all, no"))
    }

    @Test func aSecondDaemonTouchesNothing() async throws {
        let world = try await World.fresh()
        try world.configure("Visibility=everyone\nDetecting=yes")
        let calls = try await world.radio { $0.calls }
        let second = try await Command(world.daemonCommand + ["--state-dir", world.path("other")]).finished()
        #expect(second.status == 1 && second.errors.contains("already owns"))
        #expect(try await world.radio { $0.calls } == calls)
        #expect(try Files.entries(of: world.path("other")) == [])
    }

    @Test func aKillInTheMiddleOfWritesLosesNeitherKeyNorChoices() async throws {
        let world = try await World.running(fast: false)
        let id = try await world.client.status().id
        for round in 1...5 {
            let writer = Task { [client = world.client] in
                while true { try await client.startDetecting() }
            }
            try await Task.sleep(for: .milliseconds(20 + 7 * round))
            try await world.stopDaemon(by: .kill)
            _ = await writer.result
            // What a kill between the write and the rename leaves.
            try Files.replace(world.path("state/choices.new"), with: "[Nigh]\nVers")
            try await world.startDaemon()
            let status = try await world.client.status()
            #expect(status.id == id && status.isDetecting && status.visibility == .everyone)
        }
    }
}
