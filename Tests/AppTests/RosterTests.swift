import Attendance
import Nigh
import Presence
import Rosters
import Testing

private let (one, two, three) = (Scheme.service.text, Scheme.idCharacteristic.text, Scheme.proofCharacteristic.text)

private func roster(_ text: String) throws -> Roster { try Roster(bytes: Array(text.utf8)) }

@Suite struct RosterTests {
    @Test(arguments: [
        "name,email,id\nSeat 1,a@example.org,\(one); \(two)\nSeat 2,,\n---\n",
        "\u{FEFF}sep=;\r\nClass 4B\r\n\r\n Name ;E-Mail;ID 1;ID 2\r\nSeat 1;a@example.org;\(one.lowercased());\(two)\r\n;;;\r\nSeat 2;n/a;N/A\r\n",
        "ID\tFirst name\tLast name\tEmail address\tNigh ID\n7\tSeat\t1\tS <a@example.org>\t\(one) \(two)\n8\tSeat\t2\t\t",
        "Student,ID,Email,Nigh ID,Quiz (1)\n,,,,Manual Posting\n    Points Possible,,,,5\nSeat 1,7,a@example.org,\(one);\(two),4\nSeat 2,8",
        "id,name,email\n\(one),Seat 1,a@example.org\n,Seat 2,\nid,name,email\n\(two),seat 1,A@example.org",
    ])
    func howeverItWasSavedItIsTheSameRoster(text: String) throws {
        let members = try roster(text).members
        #expect(members.map(\.name) == ["Seat 1", "Seat 2"])
        #expect(members.map(\.email) == ["a@example.org", nil])
        #expect(members.map(\.ids) == [[one, two], []])
    }

    @Test(arguments: [
        ("name,id\na,\(one)\nb,\(one)", "also on line 2"), ("name,email\na,a@b; c@d", "not one mail address"),
        ("name,id\n,\(one)", "a name must"), ("name\nSeat, 1", "more cells"), ("who,mail\na,b", "no column is headed"),
        ("name,id\na,\(one.dropLast())", "nearly an ID"), ("name\n", "nobody"), ("name\na\0", "CSV UTF-8"),
    ])
    func aMistakeIsNamed(text: String, cause: String) {
        #expect("\(#expect(throws: (any Error).self) { try roster(text) } as Any)".contains(cause))
    }

    @Test func aRowPastTheLimitIsRefused() {
        aMistakeIsNamed(text: "name\n" + String(repeating: "a\n", count: 10_001), cause: "at most 10000")
    }

    @Test(arguments: [
        ("Seat 1\nSeat 2", "name,id\nSeat 1,\nSeat 2,\(one)"),
        (
            "\u{FEFF}4B\r\nName;Note\r\na;\"x\r\ny\"\r\n\r\nb;=1+1\r\n",
            "\u{FEFF}4B\r\nName;Note;id\r\na;\"x\r\ny\";\r\n\r\nb;=1+1;\(one)\r\n"
        ),
        ("id,name,x\n, a ,\"1\"\n\(two),b,2\n", "id,name,x\n, a ,\"1\"\n\"\(two); \(one)\",b,2\n"),
        ("ID,name\n0071,a\nTBC,b\n", "ID,name,nigh_id\n0071,a,\nTBC,b,\(one)\n"),
    ])
    func enrolmentKeepsAllElse(before: String, after: String) throws {
        #expect(try roster(before).text(adding: [1: [one]]) == after)
    }

    @Test func namesAreMatchedInAnyOrderCaseOrAccents() throws {
        let matcher = NameMatcher(
            try roster("name,email\n\"Café, Table\",ct@example.org\nWindow Desk,\nWindow Seat,\n窓,"))
        #expect(["table cafe", "窓", "window", ""].map(matcher.exactMatches) == [[0], [3], [], []])
        #expect(["window", "Win D", "CT", "door"].map(matcher.suggestions) == [[1, 2], [1], [0], []])
    }
}

@Suite struct RollTests {
    private func peers(_ ids: String...) -> [Peer] {
        ids.map { Peer(id: $0, range: .near, rssi: -70, distance: 5, age: 0, claimedName: nil, isVerified: true) }
    }

    private func roll() throws -> Roll {
        Roll(of: try roster("name,id\n=cmd(),\(one)\nb,\(two)\nc,\(three)"), lateAfter: 600)
    }

    @Test func presentLateAndAbsentWithMinutesThatLeaveOutABreak() throws {
        var roll = try roll()
        for second in 0...3000 {
            roll.take(
                second > 900 ? peers(one, two) : second <= 300 ? peers(one) : [], isListening: true, at: Seconds(second)
            )
            if second == 1000 { #expect(roll.prove(two, at: 1000) == .late) }
        }
        let rows = roll.csv(start: 0).split(separator: "\n").dropFirst().map {
            $0.split(separator: ",", omittingEmptySubsequences: false)
        }
        // An earlier proof, which the daemon still remembers, is not one of this class.
        #expect(
            rows.map { [$0[0], $0[3], $0[6], $0[7]] } == [
                ["'=cmd()", "present", "40", "no"], ["b", "late", "35", "yes"], ["c", "absent", "0", "no"],
            ])
    }

    @Test func nobodyIsLateOrAbsentByTheRadiosFault() throws {
        var roll = try roll()
        for second in 0...1000 {
            roll.take(second > 900 ? peers(one) : [], isListening: second > 800, at: Seconds(second))
        }
        #expect([0, 1].map(roll.mark) == [.present, .unknown])
    }
}
