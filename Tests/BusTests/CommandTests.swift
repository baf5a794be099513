import Identity
import Linux
import Presence
import Simulator
import Testing

@Suite struct CommandTests {
    @Test func aFirstSession() async throws {
        let world = try await World()
        try await world.startDaemon()
        let early = try await world.nighctl()
        #expect(early.status == 4 && early.errors.contains("nighctl start"))
        #expect(try await world.nighctl("start").output.contains("permanent Bluetooth address"))

        let watch = try world.spawn("watch", "--json")
        let phone = try await world.add(.phone, metres: 9)
        #expect(try await world.nighctl("wait", String(phone.id.prefix(6)).lowercased(), "--range", "near").status == 0)
        #expect(try await world.nighctl("wait", phone.id, "--range", "immediate", "--timeout", "1").status == 3)
        let peers = try await world.nighctl("peers", "--json").json
        #expect(
            peers.map { $0.keys.sorted() } == [
                ["age_s", "claimed_name", "distance_m", "friend", "id", "label", "range", "rssi_dbm", "verified"]
            ])
        #expect(try await world.nighctl("status").output.contains("nighctl (process \(watch.process.id))"))

        try await world.move(phone, to: nil)
        #expect(try await world.nighctl("wait", phone.id, "--gone").status == 0)
        try await watch.prints("left")
        #expect(try watch.json.map { $0["event"] as? String } == ["state", "arrived", "left"])
        #expect(world.log.contains("NIGH_EVENT=left\tNIGH_PEER=\(phone.id)"))
        #expect(try await !world.log.contains(world.radio { $0[phone].address.text }))

        #expect(try await world.nighctl("stop", "--json").json.first?["state"] as? String == "stopped")
        try await world.radioReaches("it is silent") { !$0.isOnAir && !$0.adapter!.discovery.isScanning }
    }

    @Test func aPauseOutlivesARestartAndStartEndsIt() async throws {
        let world = try await World.running()
        #expect(try await world.nighctl("pause", "--for", "1h").output.contains("Paused until"))
        try await world.stopDaemon()
        try await world.startDaemon()
        #expect(try await world.client.status().visibility == .none)
        try await world.nighctl("start")
        try await world.statusReaches("it is back") { $0.isOnAir && $0.state == .running }
    }

    @Test func justAfterAPauseNobodyIsKnownToBeGone() async throws {
        let world = try await World.running()
        let phone = try await world.add(.phone)
        try await world.statusReaches("it has listened for a while") { $0.activity?.scanDuty ?? 0 > 0.12 }
        try await world.nighctl("pause")
        try await world.move(phone, to: nil)
        try await world.nighctl("start")
        #expect(try await world.nighctl("wait", phone.id, "--gone", "--timeout", "1").status == 3)
    }

    @Test(arguments: [(["--hidden"], Visibility.none), (["--friends", "--for", "1h"], .friends)])
    func endingAPauseShowsNoMoreThanBefore(options: [String], visibility: Visibility) async throws {
        let world = try await World()
        try await world.startDaemon()
        for words in [["start"] + options, ["pause"], ["start"]] { try await world.spawn(words).finished() }
        let status = try await world.client.status()
        #expect(status.visibility == visibility && status.isDetecting)
        #expect(!world.log.contains("NIGH_VISIBILITY=everyone"))
    }

    @Test func aCalibrationIsStoredAndShowsInARecording() async throws {
        let world = try await World.running()
        let node = try await world.add(.node, metres: 9)
        try await world.lists(node.id, where: \.isVerified)
        #expect(try await world.nighctl("calibrate", node.id, "--distance", "1", "--for", "8s").status == 0)
        try await world.stopDaemon()
        try await world.startDaemon()
        try await world.lists(node.id) { $0.range == .immediate && abs($0.distance - 1) < 0.1 }

        try Files.replace(
            world.path("trace.csv"), with: try await world.nighctl("record", node.id, "--for", "8s").output)
        #expect(
            try await world.nighctl("replay", world.path("trace.csv"), "--json").json.last?["zone"] as? String
                == "immediate")
    }

    @Test func textFromTheAirStaysText() async throws {
        let world = try await World.running()
        let hostile = "\u{1B}[2J\n\"x\u{202E}"
        let unusable = [[], [0xC3, 0x28], [65, 0], [UInt8](repeating: 65, count: 400)]
        for bytes in unusable + [Array(hostile.utf8)] { try await world.add(.phone) { $0.rawID = bytes } }
        let node = try await world.add(.node) { $0.credentials = Credentials(key: NodeKey(), name: hostile) }
        try await world.lists(hostile)
        try await world.lists(node.id) { $0.claimedName == hostile }
        try await world.radioReaches("all were read") { $0.air.gadgets.allSatisfy { $0.linkCount > 0 } }

        let (text, json) = (try await world.nighctl("peers"), try await world.nighctl("peers", "--json"))
        #expect(text.output.split(separator: "\n").count == 3)
        #expect(try Set(json.json.map { $0["id"] as? String }) == [hostile, node.id])
        for output in [text.output, json.output, world.log] {
            #expect(!output.unicodeScalars.contains { $0 == "\u{1B}" || $0 == "\u{202E}" })
        }
    }

    @Test func doctorChangesMainConfOnlyWithConsentAndReversibly() async throws {
        let world = try await World.running { $0.quirks.blueZMinorVersion = 66 }
        let (file, stock) = (world.path("main.conf"), "[General]\n#ReverseServiceDiscovery = true")
        try Files.replace(file, with: stock)
        let report = try await world.nighctl("doctor", "--bluez-conf", file)
        #expect(report.status == 1)
        #expect(
            ["ReverseServiceDiscovery", "1280 ms", "doctor --fix"].allSatisfy(
                report.output.contains))
        #expect(
            try await ![world.radio { $0.address.text }, world.client.status().id].contains(
                where: report.output.contains))
        #expect(try Files.read(file) == stock)

        try await world.nighctl("doctor", "--bluez-conf", file, "--fix", "--yes")
        try await world.radio {
            $0.stopBluetoothd()
            try $0.startBluetoothd()
        }
        try await world.statusReaches("the interval is in force") {
            $0.isOnAir && $0.activity?.advertisingInterval == 200
        }
        // That setting would stop mice, so it is named but never applied.
        #expect(try !Files.read(file).contains("ReverseServiceDiscovery=false"))
        #expect(try await !world.nighctl("doctor", "--bluez-conf", file).output.contains("doctor --fix"))
        try await world.nighctl("doctor", "--bluez-conf", file, "--undo")
        #expect(try Files.read(file) == stock)
    }

    @Test(arguments: [
        ["fly"], ["wait"], ["pause", "--for", "soon"], ["peers", "--all"], ["friend"],
        ["history", "--since", "01/02/2027"], ["history", "--since", "2027-02-30"], ["wait", "a", "--range", "here"],
    ])
    func misuseIsExplained(words: [String]) async throws {
        let command = try await Command([program("nighctl")] + words).finished()
        #expect(command.status == 2)
        #expect(command.errors.contains(words.last!))
    }

    @Test(arguments: [
        (["wacth"], "watch"), (["Status"], "status"), (["start", "--frends"], "--friends"), (["fly"], nil),
    ])
    func aSlipGetsASuggestion(words: [String], meant: String?) async throws {
        let errors = try await Command([program("nighctl")] + words).finished().errors
        #expect(errors.firstMatch(of: /Did you mean (\S+)\?/).map { String($0.1) } == meant)
    }

    @Test func aNarrowTerminalBreaksNoWordAndKeepsNoDebris() async throws {
        let world = try await World.running()
        let script = "\(program("nighctl")) start --friends; echo; read line; exec \(program("nighctl")) watch"
        let terminal = try await Terminal(
            ["sh", "-c", script], environment: world.environment, folder: world.folder.path)
        try await terminal.shows("nighctl stop")
        let words = try await world.nighctl("start", "--friends").output.split(whereSeparator: \.isWhitespace)
        #expect(try await terminal.screen().split(whereSeparator: \.isWhitespace) == words)

        try await world.add(.node)
        try await terminal.press("Enter")
        try await terminal.shows("1 near")
        try await terminal.resize(toColumns: 30)
        try await until("it is drawn afresh") { try await !terminal.screen().contains("Ctrl-C") }
        #expect(try await terminal.screen().ranges(of: "1 near").count == 1)
    }

    @Test func theDemoShowsAnOfficeAndLeavesNothingBehind() async throws {
        let demo = try Command(
            [program("nigh-sim"), "run", "--simulated"], environment: ["DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/dev/null"]
        )
        try await demo.prints("next desk")
        #expect(demo.errors.contains("SIMULATED"))
        let folder = try #require(demo.errors.firstMatch(of: /unix:path=(\S+)\/bus/)?.1)
        demo.process.send(.terminate)
        #expect(try await demo.finished().status == 0)
        #expect(try Files.entries(of: String(folder)) == [])
    }
}
