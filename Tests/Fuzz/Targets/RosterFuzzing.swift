import Presence
import Rosters

/// A roster that is accepted can be given an ID, and is then the same roster with that ID.
enum RosterFuzzing {
    static var seeds: [[UInt8]] {
        [
            "Title\nName;E-mail;ID;x\r\n\"a; b\";a@b;\(Scheme.service.text);1\r\nc;;;\r\n", "a\nb\n",
            "first name,surname,id\na,b,12",
        ].map { Array($0.utf8) }
    }

    static func run(_ input: [UInt8]) -> Bool {
        let id = Scheme.idCharacteristic.text
        guard let roster = try? Roster(bytes: input), roster.owner(of: id) == nil else { return false }
        let after = try? Roster(bytes: Array(roster.text(adding: [0: [id]]).utf8))
        precondition(after?.owner(of: id) == 0 && after?.members.map(\.name) == roster.members.map(\.name))
        return true
    }
}
