import Chat
import Linux
import MQTT
import Nigh
import Simulator
import Synchronization
import Testing

@Suite struct RoomTests {
    @Test func sixGuestsLeaveAndRejoinAndTheSeventhFindsItFull() async throws {
        let world = try await World.fresh()
        let host = try world.converse("chat", "--host", "Table 4", "--json")
        var (worlds, guests) = ([World](), [(command: Command, input: Fifo)]())
        for number in 0..<6 {
            worlds.append(try await World.fresh(beside: world, isLegacy: number == 0))
            guests.append(try worlds[number].converse("chat", "--json"))
        }
        for turn in 1...2 {
            for guest in guests { try await guest.command.tells(of: "entered", times: turn) }
            for (number, member) in ([host] + guests).enumerated() { try member.input.write("\(turn) \(number)\n") }
            for member in [host] + guests { try await member.command.tells(of: "message", times: 7 * turn) }
            guard turn == 1 else { break }
            for guest in worlds { try await guest.setDistance(to: world, metres: nil) }
            for guest in guests { try await guest.command.tells(of: "away") }
            for guest in worlds { try await guest.setDistance(to: world, metres: 9) }
        }
        let texts = host.command.values("text", of: "message")
        #expect(Set(texts).count == 14 && guests.allSatisfy { $0.command.values("text", of: "message") == texts })
        let seventh = try await World.fresh(beside: world)
        #expect(try await seventh.nighctl("chat").errors.contains("The room is full"))
        host.command.process.send(.terminate)
        for guest in guests { #expect(try await guest.command.finished().errors.contains("closed the room")) }
        for each in worlds + [world] {
            try await each.statusReaches("it is off again") { $0.state == .stopped && $0.visibility == .none }
        }
    }

    @Test func aPipeDeliversAllItsLinesAndSeveralRoomsMustBeToldApart() async throws {
        let guest = try await World.fresh()
        let worlds = [try await World.fresh(beside: guest), try await World.fresh(beside: guest)]
        let hosts = try zip(worlds, ["Table 4", "Table 5"]).map {
            try $0.spawn("chat", "--host", $1, "--stay", "--json")
        }
        for world in worlds { try await world.statusReaches("it sends its beacon", \.isTransmitting) }
        #expect(try await guest.nighctl("chat").status == 2)
        let lines = (1...100).map { "/quit \($0)" } + [String(repeating: "\"", count: 2_000)]
        let pipe = try guest.spawn(["chat", "table5"], input: guest.write(lines.joined(separator: "\n"), to: "lines"))
        #expect(try await pipe.finished().status == 0)
        try await hosts[1].tells(of: "left")
        #expect(hosts.map { $0.values("text", of: "message") } == [[], lines])
        #expect(hosts[1].values("reason", of: "left") == ["quit"])
    }

    @Test func aGuestConnectsToABrokerOnlyOnceItsUserAgrees() async throws {
        let (broker, world) = (try await Mosquitto(isSecure: true), try await World.fresh())
        try await broker.start()
        let guest = try await World.fresh(beside: world)
        let host = try world.spawn(
            ["chat", "--host", "Hall", "--stay", "--json", "--broker", broker.url] + broker.signIn)
        #expect(try await guest.nighctl("chat").errors.contains("The room is on the broker \"\(broker.url)\""))
        let terminal = try await Terminal(
            [program("nighctl"), "chat"] + broker.signIn, environment: guest.environment, folder: guest.folder.path)
        try await terminal.shows("Connect to \(broker.url)?")
        #expect(host.values("id", of: "joined") == [])
        try await terminal.press("yes", "Enter")
        try await terminal.shows("You are in")
        try await terminal.press("over the broker", "Enter")
        try await host.tells(of: "message")
        try await world.radioReaches("no link is left") { $0.openLinks == 0 }
    }

    @Test func aHundredGuestsLoseNothingWhenTheBrokerIsKilled() async throws {
        final class Mail: Sendable { let items = Mutex<[(id: String, input: RoomInput)]>([]) }
        let mosquitto = try await Mosquitto(isSecure: false)
        try await mosquitto.start()
        let (table, mail, broker) = (Table(broker: mosquitto.url), Mail(), try #require(Broker(url: mosquitto.url)))
        var clients: [String: MQTTClient] = [:]
        table.broker = (
            { seat, filter in
                clients[seat.id] = MQTTClient(broker, filters: [filter], longestPause: 0.5) { [id = seat.id] event in
                    let input: RoomInput =
                        switch event {
                        case .connected: .broker(isUp: true)
                        case .lost: .broker(isUp: false)
                        case .message(let message, let topic): .received(message, Route(topic: topic))
                        case .retained: .tick
                        }
                    mail.items.withLock { $0.append((id, input)) }
                }
            }, { seat, message, topic in clients[seat.id]?.publish(message, to: topic) }
        )
        defer { table.broker = nil }
        let everyone = [table.host] + (1...100).map { _ in table.addGuest() }
        let seats = Dictionary(uniqueKeysWithValues: everyone.map { ($0.id, $0) })
        // The room's clock goes a tick for each look, however slow this machine is.
        func run(until what: Comment, _ condition: () -> Bool) async throws {
            try await until(what) {
                for (id, input) in mail.items.withLock({ exchange(&$0, with: []) }) {
                    seats[id].map { table.tell($0, input) }
                }
                table.advance(by: 0.25)
                return condition()
            }
        }
        try await run(until: "all are in") { everyone.allSatisfy(\.side.canTakeMore) }
        for (number, seat) in everyone.enumerated() { table.say("before \(number)", from: seat) }
        try await run(until: "some have arrived") { !table.guests[0].texts.isEmpty }
        try await mosquitto.kill()
        for (number, seat) in everyone.enumerated() { table.say("during \(number)", from: seat) }
        try await mosquitto.start()
        try await run(until: "all have arrived") { everyone.allSatisfy { $0.texts.count >= 202 && $0.side.isSettled } }
        #expect(Set(table.host.texts).count == 202 && everyone.allSatisfy { $0.texts == table.host.texts })
    }

    @Test func inATerminalIncomingTextLeavesTheInputAloneAndTheHostCanRemove() async throws {
        let world = try await World.fresh()
        let other = try await World.fresh(beside: world)
        let (terminal, guest) = (
            try await Terminal(in: world, "chat", "--host", "Table 4"), try other.converse("chat", "--name", "desk")
        )
        try await terminal.shows("immediate \"desk\"         \(try await other.id.prefix(4))")
        try await terminal.press("half a 行", "Left", "Left")
        try guest.input.write((1...30).map { "line \($0).\n" }.joined() + "\u{1B}[2Jlast\n")
        try await terminal.shows("\\u001B[2Jlast")
        #expect(try await terminal.screen().hasSuffix("> half a 行\n"))
        try await terminal.press("PPage", "PPage", "PPage")
        try await terminal.shows("line 1.")
        try await terminal.press(" whole", "Enter")
        try await guest.command.prints("half a whole 行")
        try await terminal.press("-l", "\u{1B}[200~one\r/quit\r\u{1B}[201~")
        try await terminal.shows("> one /quit")
        try await terminal.press("C-u")
        try await other.setDistance(to: world, metres: 9)
        try await terminal.shows("desk is now near")
        try await terminal.press("/remove desk", "Enter")
        #expect(try await guest.command.finished().status == 5)
    }

    @Test func exactlyOneGuestOfATossWinsAndItsTerminalLightsUp() async throws {
        let world = try await World.fresh(isLegacy: true)
        let worlds = [try await World.fresh(beside: world), try await World.fresh(beside: world, isLegacy: true)]
        try await worlds[1].client.setVisibility(.friends)
        let host = try await Terminal(in: world, "toss", "--host")
        let guests = [try await Terminal(in: worlds[0], "toss"), try await Terminal(in: worlds[1], "toss")]
        try await host.shows("2 guests are in range")
        try await host.press("Enter")
        for guest in guests { try await until("it has the result") { try await !guest.screen().contains("Get ready") } }
        let screens = [try await guests[0].screen(withColours: true), try await guests[1].screen(withColours: true)]
        let winner = try #require(screens.first { $0.contains("YOU CAUGHT") })
        #expect(screens.count { $0.contains("Not this time") } == 1)
        #expect(winner.prefix(30).contains("[103m") && winner.split(separator: "\n").allSatisfy { $0.count >= 99 })
        try await guests[1].press("q")
        try await worlds[1].statusReaches("it is as before") {
            $0.visibility == .friends && !$0.isTransmitting && $0.state == .stopped
        }
    }
}
