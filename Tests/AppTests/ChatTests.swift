import Chat
import Identity
import Presence
import Simulator
import Testing

@Suite struct ChatTests {
    static let carriers: [String?] = [nil, "mqtt://broker:1883"]

    private func table(broker: String? = nil, guests: Int) -> Table {
        let table = Table(broker: broker)
        for _ in 0..<guests { table.addGuest() }
        table.advance(by: 2)
        return table
    }

    @Test(arguments: carriers, 1...4 as ClosedRange<UInt64>)
    func whateverIsLostEveryoneSeesEachMessageOnceAndInOneOrder(broker: String?, seed: UInt64) {
        let table = table(broker: broker, guests: 4)
        var random = SeededRandom(seed: seed)
        table.isLost = { Double.random(in: 0..<1, using: &random) < 0.04 }
        let everyone = [table.host] + table.guests
        for number in 0..<60 {
            table.say("secret \(number % 5) \(1000 + number)", from: everyone[number % 5])
            table.advance(by: 0.25 * Double(number % 3))
        }
        table.advance(by: 40)
        #expect(Set(table.host.texts).count == 60)
        #expect(table.guests.allSatisfy { $0.texts == table.host.texts })
        for sender in 0..<5 {
            let own = table.host.texts.filter { $0.hasPrefix("secret \(sender)") }
            #expect(own == own.sorted())
        }
        #expect(!table.traffic.contains { $0.contains("secret".utf8) })
    }

    @Test(arguments: carriers) func aGuestHearsNothingOfWhatWasSaidWhileItWasAway(broker: String?) {
        let table = table(broker: broker, guests: 2)
        let guest = table.guests[0]
        table.tell(guest, .range(.far))
        table.setInRange(false, guest)
        table.tell(guest, .range(.unknown))
        table.advance(by: 25)
        table.say("while away", from: table.guests[1])
        table.say("into the void", from: guest)
        table.setInRange(true, guest)
        table.tell(guest, .range(.immediate))
        table.advance(by: 2)
        table.say("back", from: guest)
        #expect(guest.texts == ["back"])
        #expect(guest.events.contains(.undelivered("into the void", reason: "Not sent, as you are not in the room")))
        let story = table.guests[1].events.compactMap { event -> String? in
            switch event {
            case .moved(let who): "\(who.range)"
            case .left: "left"
            case .joined(let who): "joined \(who.range)"
            default: nil
            }
        }
        #expect(story == ["far", "left", "joined immediate"])
    }

    @Test func bothSendersAreToldOfWhatDidNotArrive() {
        let table = table(guests: 1)
        table.setInRange(false, table.guests[0])
        table.say("to the guest", from: table.host)
        table.say("to the host", from: table.guests[0])
        table.advance(by: 25)
        #expect(
            table.guests[0].events.suffix(2) == [
                .undelivered("to the host", reason: "Not sent, as you are out of the room"), .away(.lost),
            ])
        #expect(table.host.events.contains { if case .left(_, .lost, missed: 1) = $0 { true } else { false } })
    }

    @Test func theSeventhGuestIsToldThatTheRoomIsFull() {
        let table = table(guests: 7)
        #expect(table.guests.map(\.dismissal) == [nil, nil, nil, nil, nil, nil, .full])
    }

    @Test(arguments: carriers) func aRemovedGuestCannotComeBackWithANewKey(broker: String?) {
        let (table, node) = (table(broker: broker, guests: 1), NodeKey())
        let first = table.addGuest(node)
        table.advance(by: 2)
        table.tell(table.host, .remove(id: first.id))
        let second = table.addGuest(node)
        table.advance(by: 2)
        table.say("after", from: table.host)
        #expect([first, second].map(\.dismissal) == [.removed, .removed])
        #expect(table.guests.map(\.texts) == [["after"], [], []])
    }

    @Test func whatTheBrokerRepeatsOrAltersIsIgnored() throws {
        let table = table(broker: "mqtt://broker:1883", guests: 1)
        table.say("once", from: table.guests[0])
        table.advance(by: 1)
        let (route, before) = (
            Route(topic: try #require(table.guests[0].filter)), table.host.events + table.guests[0].events
        )
        for packet in table.traffic.flatMap({ [$0, $0.dropLast() + [~($0.last ?? 0)], Array($0.prefix(30))] }) {
            for seat in [table.host, table.guests[0]] { table.tell(seat, .received(packet, route)) }
        }
        #expect(table.host.events + table.guests[0].events == before)
        #expect(table.host.texts == ["once"])
    }

    @Test func aMessageOverTheLimitIsRefusedWhole() {
        let table = table(guests: 1)
        let longest = String(repeating: "\u{1}", count: 2_000)
        for seat in [table.host, table.guests[0]] {
            table.say(longest + "x", from: seat)
            #expect(
                seat.events.last == .undelivered(longest + "x", reason: "Not sent, as a message has at most 2000 bytes")
            )
            table.setInRange(false, table.guests[0])
            for _ in 0..<3 { table.say(longest, from: seat) }
            table.setInRange(true, table.guests[0])
            table.advance(by: 1)
        }
        #expect(table.guests[0].texts == Array(repeating: longest, count: 6))
        #expect(table.traffic.allSatisfy { $0.count <= Limits.channelMessageBytes })
    }

    @Test func nobodyCanSpeakOrSitInAnotherNodesName() throws {
        let (node, key, other) = (NodeKey(), SeatKey(), SeatKey())
        let member = try #require(Membership(of: node, seatKey: key.publicBytes, room: "r", name: "a"))
        let elsewhere = try #require(Membership(of: node, seatKey: other.publicBytes, room: "r", name: "a"))
        #expect(member.hasSaid([1], to: member, as: key.sign(post: [1], to: member)))
        #expect(!member.hasSaid([1], to: member, as: other.sign(post: [1], to: member)))
        #expect(!member.hasSaid([1], to: elsewhere, as: key.sign(post: [1], to: member)))
        for index in member.bytes.indices {
            var altered = member.bytes
            altered[index] ^= 1
            #expect(Membership(bytes: altered) == nil)
        }
    }
}
