import INI
import Identity
import Nigh
import Presence
import Testing

@testable import Daemon

@Suite struct PeopleTests {
    var contacts = Contacts(StoredPeople(), key: NodeKey())

    private func newFriend(_ label: String? = nil, name: String? = nil) -> NewFriend {
        NewFriend(invitation: Invitation(of: NodeKey(), name: name).text, label: label)
    }

    private func peer(_ id: String, _ range: Proximity = .near, metres: Double = 7) -> Peer {
        Peer(id: id, range: range, rssi: -80, distance: metres, age: 0, claimedName: nil, isVerified: true)
    }

    @Test mutating func theLongestOfEverythingIsStoredWhole() throws {
        let long = String(repeating: "é", count: 64)
        try contacts.setName(long)
        try contacts.setLabel("# a;b = \"c\"", for: PeerID(long)!)
        let friend = try contacts.addFriends([newFriend(long, name: long)])[0]
        try contacts.setMuted(true, for: PeerID(friend.id)!)
        #expect(try StoredPeople(text: contacts.stored.text, file: "") == contacts.stored)
    }

    @Test func filesInFormat1Open() throws {
        let lines = "OwnName=YQ==\nPeer=Yg==\nLabel=Yw==\nRandomAddress=40:00:00:00:00:01\nVerified=no"
        let people = try StoredPeople(text: "[Nigh]\nVersion=1\n\(lines)\nEnd=yes\n", file: "")
        #expect(people.name == "a" && people.contacts[PeerID("b")!]?.label == "c")
        let history = try History(text: "nigh-history 1\nYg== 100 0 far 20.0\nYg== 100 60 near 7.5\nYg== 9", file: "")
        #expect(history.encounters == [Encounter(id: "b", start: 100, duration: 60, range: .near, distance: 7.5)])
        #expect(throws: INIError.self) { try History(text: "nigh-history 1\nYg== 9\nYg== 100 0 far 20.0\n", file: "") }
    }

    @Test mutating func aRefusedImportAddsNobody() throws {
        _ = try contacts.addFriends([newFriend("Sam")])
        let bad = [
            newFriend("sam"), newFriend("a\u{1B}"), NewFriend(invitation: "nigh1-x"),
            NewFriend(invitation: contacts.invitation.text),
        ]
        for friends in bad.map({ [newFriend(), $0] }) + [(1...Limits.friends).map { _ in newFriend() }] {
            #expect(throws: NighError.self) { try contacts.addFriends(friends) }
            #expect(contacts.people.count == 1 && contacts.friendships.count == 1)
        }
    }

    @Test func sightingsMakeEncountersThatSurviveTheirLog() throws {
        var history = History()
        var log = history.text
        let sightings = [
            (0.0, peer("a", .far, metres: 20)), (50, peer("b")), (120, peer("a")), (400, peer("a", .unknown)),
            (800, peer("a")),
        ]
        for (time, peer) in sightings { log += history.note(peer, heardAt: time) ?? "" }
        #expect(
            history.encounters.map { "\($0.id) \($0.start) \($0.duration) \($0.range)" } == [
                "a 0.0 400.0 near", "b 50.0 0.0 near", "a 800.0 0.0 near",
            ])
        #expect(try History(text: log, file: "").encounters == history.encounters)
    }

    @Test func theHistoryIsBounded() {
        var history = History()
        for number in 0..<Limits.encounters + 300 { _ = history.note(peer("a"), heardAt: Double(number) * 1000) }
        #expect((Limits.encounters - 200...Limits.encounters).contains(history.encounters.count))
        #expect(history.encounters.last?.start == Double(Limits.encounters + 299) * 1000)
    }
}
