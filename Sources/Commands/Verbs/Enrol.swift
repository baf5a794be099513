import Arguments
import Attendance
import DBus
import Linux
import Nigh
import Presence
import Rosters

extension Verb {
    static let rosterEnrol = Verb(
        "roster enrol", "Fill in a roster's IDs from who is near", operands: ["FILE"],
        options: [
            Option("for", value: "TIME", "Listen for this long, instead of until nobody new comes"),
            Option("yes", "Ask nothing: take only proved IDs whose name fits one person exactly"),
        ]
    ) { arguments in
        let (path, duration) = (arguments.operands[0], try arguments.duration("for"))
        let (stamp, roster) = (Files.stamp(of: path), try Roster(contentsOf: path))
        guard Files.isWritable(path) else { throw Failure(.failed, "\(path) cannot be written to.") }
        var gathering = Gathering(for: roster, duration: duration?.seconds)
        do {
            var call = try await NighClient().beginRollCall()
            onTermination(call.end)
            defer { restoreTermination() }
            try await call.run(&gathering)
        }
        var enrolment = Enrolment(in: roster, at: path, stamp: stamp, of: Array(gathering.newcomers.values))
        try enrolment.match(asking: !arguments.has("yes"))
        let now = try Roster(contentsOf: path)
        guard !arguments.wantsJSON else { return try say(json: now.members.map(\.fields)) }
        let missing = now.members.filter(\.ids.isEmpty).map(\.name)
        try say("Enrolled \(enrolment.count) of the \(gathering.newcomers.count) new IDs that were near.")
        if !missing.isEmpty {
            try explain(
                "Still with no ID: \(missing.prefix(12).joined(separator: ", ").printable)\(missing.count > 12 ? ", and \(missing.count - 12) more" : "")"
            )
        }
    }

    static let rosterList = Verb("roster list", "Show a roster as Nigh reads it", operands: ["FILE"]) { arguments in
        let members = try Roster(contentsOf: arguments.operands[0]).members
        guard !arguments.wantsJSON else { return try say(json: members.map(\.fields)) }
        let rows = members.map {
            [
                $0.name.padded(to: 24), ($0.email ?? "-").padded(to: 28),
                $0.ids.isEmpty ? "no ID" : $0.ids.joined(separator: " "),
            ]
        }
        try say(rows.map { $0.joined(separator: "  ").printable }.joined(separator: "\n"))
    }
}

extension Roster.Member {
    fileprivate var fields: Properties { ["name": .string(name), "email": .string(email ?? ""), "ids": .strings(ids)] }
}
