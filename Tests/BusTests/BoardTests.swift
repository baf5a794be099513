import Linux
import Nigh
import Testing

@Suite struct BoardTests {
    @Test func withNoSetUpItShowsWhomThisMachineSeesAndSaysWhenItIsBlind() async throws {
        let world = try await World.fresh()
        let node = try await world.add(.node)
        let board = try await RunningBoard(in: world)
        try await board.shows("\(node.id.prefix(8)) is in This office")
        let before = try await board.now
        let poll = try board.fetch("api/board?after=\(before.sequence)")
        try await world.client.setLabel("Desk", for: node.id)
        let change = try await board.answer(to: poll)
        #expect(change.sequence > before.sequence && !change.full && change.lines == ["Desk is in This office"])
        #expect(try await board.answer(to: board.fetch("api/board?after=\(before.sequence)")).lines == change.lines)
        #expect(try await board.answer(to: board.fetch("api/board?after=1")).full)
        try await world.client.pause(for: .seconds(3600))
        try await board.shows("Desk was in This office")
        try await world.client.resume()
        try await board.shows("Desk is in This office")
        try await world.radio { $0.adapter!.isPowered = false }
        try await board.shows("Desk was in This office")
        #expect(try await board.now.offices[0].warnings.first?.contains("switched off") == true)
    }

    @Test func aPollThatHearsNothingIsPinged() async throws {
        let world = try await World.fresh()
        let board = try await RunningBoard(in: world)
        let before = try await board.now
        let ping = try await board.answer(to: board.fetch("api/board?after=\(before.sequence)"))
        #expect(ping.sequence == before.sequence && !ping.full && ping.people.isEmpty)
    }

    @Test func otherSitesCannotReadItAndOtherAddressesNeedAToken() async throws {
        let world = try await World.fresh()
        func status(_ request: Command) async throws -> Substring {
            try await request.finished().output.dropFirst(9).prefix(3)
        }
        let open = try await RunningBoard(in: world)
        #expect(try await status(open.fetch("api/board", "-i", "-H", "Host: rebound.example.org")) == "403")
        let answer = try await open.fetch("api/board", "-i", "-H", "Origin: http://example.org").finished().output
        #expect(!answer.contains("Access-Control") && answer.contains("Cross-Origin-Resource-Policy: same-origin"))
        #expect(try await world.nighctl("board", "--listen", "0.0.0.0:0").errors.contains("needs --token-file"))

        let guarded = try await RunningBoard(in: world, "--token-file", world.write("0123456789abcdef\n", to: "token"))
        for (path, header, expected) in [
            ("", "X:", "403"), ("api/board?token=0123456789abcde", "X:", "403"),
            ("?token=0123456789abcdef", "X:", "200"),
            ("api/board", "Authorization: Bearer 0123456789abcdef", "200"),
        ] {
            #expect(try await status(guarded.fetch(path, "-i", "-H", header)) == expected)
        }
    }

    @Test func aReportWaitsForTheBrokerExpiresThereAtMidnightAndOutlastsRestarts() async throws {
        let offices = try await TwoOffices()
        let (laptop, broker) = (offices.laptops[0], offices.broker)
        try await laptop.addBeacon(TwoOffices.beacons[0])
        var reporter = try laptop.spawn("board", "report")
        try await until("a report is queued") {
            try Files.entries(of: laptop.path("user/nigh/reporter")).contains { $0.hasSuffix(".json") }
        }
        reporter.process.send(.kill)
        try await laptop.client.stopDetecting()
        try await broker.start()
        reporter = try laptop.spawn("board", "report")
        let retained = try await broker.client("mosquitto_sub", "-t", "#", "-C", "1", "-F", "%E %t %x").output.split(
            separator: " ")
        let untilMidnight = 86400 - (Int(Clocks.wall) + 86400 - 3600 * (Int(World.zone.dropFirst(7)) ?? 0)) % 86400
        #expect(abs((Int(retained[0]) ?? 0) - untilMidnight) < 90)
        let idInHex = try await laptop.id.utf8.map(\.hex).joined().lowercased()
        #expect(try await !retained[1].contains(laptop.id) && !retained[2].contains(idInHex))

        try await laptop.nighctl("board", "leave")
        var board = try await RunningBoard(in: offices.server)
        try await board.shows("Desk 1 is in UK")
        try await broker.kill()
        #expect(try await reporter.finished().status == 0)
        try await until("it says so") { try await board.now.offices.allSatisfy { !$0.warnings.isEmpty } }
        board.command.process.send(.terminate)
        #expect(try await board.command.finished().status == 0)
        board = try await RunningBoard(in: offices.server)
        #expect(try await board.now.lines == ["Desk 1 is in UK"])
        #expect(try await !Files.read(offices.server.path("user/nigh/board/today.json")).contains(laptop.id))
    }

    @Test func aWrongPasswordOrCertificateIsNamed() async throws {
        let offices = try await TwoOffices()
        try await offices.broker.start()
        let (invitation, laptop) = (offices.server.path("invitation"), offices.laptops[0])
        let greedy = try laptop.write(
            Files.read(invitation) + "[Reporter]\nUser=a\nPasswordFile=\(invitation)", to: "greedy")
        #expect(try await laptop.nighctl("board", "join", greedy).errors.contains("may not name a password file"))
        let wrong = ["--user", "staff", "--password-file", try laptop.write("no", to: "password")]
        for (options, cause) in [
            (wrong + ["--ca-file", offices.broker.certificate], "Not authorized"), (wrong, "certificate verify failed"),
        ] {
            try await laptop.spawn(["board", "join", invitation] + options).finished()
            let reporter = try laptop.spawn("board", "report")
            try await until("it says why") { !reporter.errors.isEmpty }
            #expect(reporter.errors.contains(cause), "\(reporter.errors)")
        }
    }
}
