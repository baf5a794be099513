import Identity
import Linux
import Nigh
import Presence
import Simulator
import Testing

@Suite struct FriendTests {
    private func tokens(in world: World, otherThan old: Set<Token> = []) async throws -> Set<Token> {
        try await world.radioReaches("it sends tokens") {
            $0.adapter!.registrar.tokenPage.map { old.isDisjoint(with: $0.tokens) } == true
        }
        return Set(try await world.radio { $0.adapter!.registrar.tokenPage?.tokens ?? [] })
    }

    @Test func invitationsNamesAndHistoryFromTheCommandLine() async throws {
        let world = try await World.running()
        #expect(try await world.nighctl("start", "--friends").output.contains("friends only"))
        try await world.nighctl("name", "my desk")
        let ours = try #require(Invitation(text: await world.nighctl("friend", "invite").output))
        #expect(ours.name == "my desk")
        let friend = try await world.add(.privateNode) {
            $0.credentials = $0.credentials.named("Sam")
            $0.befriend([ours])
        }
        #expect(try await world.nighctl("friend", "add", world.radio { $0[friend].invitation.text }).status == 0)
        #expect(try await world.nighctl("wait", "sam").output.contains("friend    \(friend.id) says \"Sam\""))
        try await world.nighctl("label", "sam", "Sammy")
        try await world.nighctl("friend", "mute", "sammy")
        try Files.replace(world.path("friends.json"), with: try await world.nighctl("friend", "export").output)

        try await world.stopDaemon(by: .kill)
        try await world.startDaemon()
        #expect(try await world.nighctl("friend", "list").output == "Sammy (\(friend.id)), muted\n")
        #expect(
            try await world.nighctl("history", "Sammy", "--since", "yesterday", "--json").json.map {
                $0["label"] as? String
            } == ["Sammy"])
        #expect(try await world.nighctl("history", "--since", "2999-01-01").output == "No encounters.\n")

        try await world.nighctl("friend", "remove", String(friend.id.prefix(8)))
        for file in try Files.entries(of: world.path("state")) {
            #expect(try !Files.read(file).contains(Array(friend.id.utf8).base64()))
        }
        try Files.replace(
            world.path("typo.json"), with: try Files.read(world.path("friends.json")).replacing("label", with: "lable"))
        #expect(try await world.nighctl("friend", "import", world.path("typo.json")).errors.contains("mean label?"))
        #expect(try await world.client.people().isEmpty)
        try await world.nighctl("friend", "import", world.path("friends.json"))
        #expect(try await world.client.people().map { [$0.label, "\($0.isMuted)"] } == [["Sammy", "true"]])
    }

    @Test func inPrivateOnlyTokensAreSentAndTheyAreFreshAfterAnyExposure() async throws {
        let world = try await World.running()
        try await world.addFriend("Sam", metres: nil)
        var seen = try await tokens(in: world)
        try await world.client.setVisibility(.friends)
        seen.formUnion(try await tokens(in: world, otherThan: seen))
        try await world.radioReaches("the rest is gone") {
            $0.adapter!.registrar.adverts.count == 1 && $0.adapter!.registrar.characteristics.isEmpty
        }

        try await world.radio { $0.management.isConnectable = true }
        try await world.radioReaches("nothing is sent") { $0.adapter!.registrar.adverts.isEmpty }
        #expect(try await world.client.status().onAirReason.contains("permanent address"))
        try await world.radio { $0.management.isConnectable = false }
        #expect(try await tokens(in: world, otherThan: seen).count == 5)
    }

    @Test func aRestartNeverRepeatsTheTokensThatWereSentBesideTheID() async throws {
        let world = try await World.running()
        try await world.addFriend("Sam", metres: nil)
        let before = try await tokens(in: world)
        try await world.client.stopBroadcasting()
        try await world.stopDaemon(by: .kill)
        try await world.startDaemon()
        try await world.client.setVisibility(.friends)
        try await world.statusReaches("it is on the air", \.isOnAir)
        #expect(try await tokens(in: world).isDisjoint(with: before))
    }

    @Test func aRemovalThatCannotBeWrittenIsWrittenLaterAndLeavesNoEvents() async throws {
        let world = try await World.running()
        let cursor = try await world.client.snapshot().cursor
        let friend = try await world.addFriend("Sam")
        try await world.lists(friend.id)
        // A folder in the place of the draft makes the write fail, as a full disk would.
        try Files.makeDirectory(world.path("state/people.new"))
        #expect(
            await #expect(throws: NighError.self) { try await world.client.removeFriend(friend.id) }?.kind == .notStored
        )
        #expect(try Files.read(world.path("state/history")) == "nigh-history 1\n")
        #expect(try await world.client.changes(after: cursor, timeout: .zero) == nil)
        try await Command(["rmdir", world.path("state/people.new")]).finished()
        try await until("it is written") { try !Files.read(world.path("state/people")).contains("Peer=") }
    }

    @Test(arguments: [true, false])
    func faceToFaceBothSeeOneCodeAndOnlyAYesAdds(agrees: Bool) async throws {
        let world = try await World.running(fast: false)
        try await world.client.setVisibility(.friends)
        let ours = try await world.invitation.id.shortHash(name: nil)
        // The lower hash dials.
        let key = sequence(first: NodeKey()) { _ in NodeKey() }.first { $0.id.shortHash(name: nil) > ours }!
        let other = try await world.add(.node) {
            $0.credentials = Credentials(key: key)
            $0.meeting = Meeting(showing: Invitation(of: key, name: "Sam"))
        }
        try Files.replace(world.path("answers"), with: agrees ? "y\nSammy\n" : "n\n")
        let command = try await Command(
            [program("nighctl"), "friend", "add"], environment: ["NIGH_BUS": world.bus.address],
            input: world.path("answers")
        ).finished()
        let code = try #require(try await world.radio { $0[other].meeting?.answer()?.outcome?.code })
        #expect(command.errors.contains("\(code.prefix(3)) \(code.suffix(3))"))
        #expect(try await world.client.people().map(\.label) == (agrees ? ["Sammy"] : []))
        try await world.statusReaches("it is private again") { $0.visibility == .friends }
    }

    @Test func aMeetingEndsWithItsCallerOrItsTime() async throws {
        let world = try await World.running(fast: false)
        try await world.client.stopBroadcasting()
        let command = try world.spawn("friend", "add")
        try await world.radioReaches("it is on the air", \.isOnAir)
        command.process.send(.kill)
        try await world.radioReaches("it is off the air") { !$0.isOnAir }
        #expect(
            await #expect(throws: NighError.self) { try await world.client.meet(timeout: .seconds(1)) }?.kind
                == .timedOut)
        #expect(try await world.client.status().visibility == .none)
    }

    @Test func aLabelledPhoneIsNotReadAgainAfterARestartAndNoStrangerTakesItsName() async throws {
        let world = try await World.running()
        let phone = try await world.add(.phone)
        try await world.lists(phone.id)
        try await world.nighctl("label", String(phone.id.prefix(4)), "my phone")
        try await world.stopDaemon()
        try await world.startDaemon()
        try await world.lists(phone.id) { $0.label == "my phone" }
        #expect(try await world.radio { $0[phone].linkCount } == 1)
        #expect(world.log.contains("NIGH_LABEL=my phone"))

        try await world.add(.phone) { $0.rawID = Array("my phone".utf8) }
        try await world.lists("my phone")
        try await world.move(phone, to: nil)
        #expect(try await world.nighctl("wait", "my phone", "--gone").status == 0)
        try await world.nighctl("history", "--clear")
        #expect(try await world.client.history() == [])
    }

    @Test func theExampleHookLocksTheScreenAndNamesStayText() async throws {
        let world = try await World.running()
        let example = Files.directory(of: #filePath) + "../../docs/examples/lock-when-phone-leaves"
        let scripts = [
            "config/nigh/hooks/lock": try Files.read(example), "bin/loginctl": "#!/bin/sh\necho \"$@\"",
            "config/nigh/hooks/print": "#!/bin/sh\necho \"$NIGH_EVENT $NIGH_RANGE $NIGH_LABEL $NIGH_CLAIMED_NAME\"",
        ]
        for (name, text) in scripts {
            try Files.makeDirectory(Files.directory(of: world.path(name)))
            try Files.replace(world.path(name), with: text, mode: 0o700)
        }
        let agent = try world.startAgent(environment: ["PATH": world.path("bin")])
        let phone = try await world.addFriend("my phone", name: "$(echo x)")
        try await agent.prints("arrived")
        try await world.move(phone, to: 9)
        try await agent.prints("range")
        try await world.move(phone, to: nil)
        try await agent.prints("left")
        let told = ["arrived immediate", "range near", "left unknown"].map { $0 + " my phone $(echo x)" }
        #expect(agent.output.split(separator: "\n") == [told[0], told[1], "lock-session", told[2]].map { $0[...] })
    }
}
