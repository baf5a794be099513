import CSV
import Linux
import Presence

public struct RosterError: Error, CustomStringConvertible {
    public let description: String
}

/// A list of people and their IDs, from a CSV file. docs/rosters.md gives the rules.
public struct Roster: Sendable {
    public struct Member: Equatable, Sendable {
        public let name: String
        public internal(set) var email: String?
        public internal(set) var ids: [String]
    }

    public static let rowLimit = 10_000

    public private(set) var members: [Member] = []

    let file: RosterFile
    /// Each member's first row.
    private(set) var rows: [CSVRecord] = []
    private var owners: [String: Int] = [:]

    public init(contentsOf path: String) throws(RosterError) {
        do {
            try self.init(bytes: CSVTable.read(path, megabytesAtMost: 8))
        } catch {
            throw RosterError(description: "\(path)\(error.line.map { ":\($0)" } ?? ""): \(error.cause).")
        }
    }

    package init(bytes: [UInt8]) throws(CSVError) {
        file = try RosterFile(bytes: bytes)
        var byEmail: [[String]: Int] = [:]
        for row in file.rows {
            let member = try file.member(in: row)
            // Only the address shows that two rows are one person: namesakes are common.
            let key = member.email.map { [member.name.lowercased(), $0.lowercased()] }
            let index = key.flatMap { byEmail[$0] } ?? members.count
            if index == members.count {
                members.append(Member(name: member.name, email: member.email, ids: []))
                rows.append(row)
            }
            if let key { byEmail[key] = index }
            for id in member.ids where owners[id] != index {
                if let other = owners.updateValue(index, forKey: id) {
                    throw CSVError(line: row.line, cause: "the ID \(id.quoted) is also on line \(rows[other].line)")
                }
                members[index].ids.append(id)
            }
        }
    }

    public var dialect: CSVDialect { file.dialect }

    /// The place in `members` of whoever has this ID.
    public func owner(of id: String) -> Int? { owners[id] ?? owners[Self.canonical(id)] }

    /// A UUID is the same in any letter case.
    public static func canonical(_ id: String) -> String { UUID128(id)?.text ?? id }

    /// The file with these IDs added, by member. All else in it stays as it was.
    public func text(adding ids: [Int: [String]]) -> String {
        file.text(adding: Dictionary(uniqueKeysWithValues: ids.map { (rows[$0].line, $1) }))
    }
}
