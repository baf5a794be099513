import Linux
import Presence
import Rosters

/// The second half of enrolment: gives each new ID to someone, and stores the roster after each.
struct Enrolment {
    private let roster: Roster
    private let path: String
    private let matcher: NameMatcher
    private let newcomers: [Gathering.Newcomer]
    private var stamp: [Int]?
    private var added: [Int: [String]] = [:]

    /// `stamp` is the file's from before it was read.
    init(in roster: Roster, at path: String, stamp: [Int]?, of newcomers: [Gathering.Newcomer]) {
        (self.roster, self.path, self.stamp, matcher) = (roster, path, stamp, NameMatcher(roster))
        self.newcomers = newcomers.sorted { ($0.name ?? "~", $0.id) < ($1.name ?? "~", $1.id) }
    }

    var count: Int { added.values.joined().count }

    mutating func match(asking: Bool) throws {
        let exact = newcomers.map { $0.name.map(matcher.exactMatches) ?? [] }
        let claims = Dictionary(exact.joined().map { ($0, 1) }, uniquingKeysWith: +)
        for (newcomer, matches) in zip(newcomers, exact) {
            // Anyone can claim a name, so none is taken on trust that is disputed, or that has its ID already.
            let isSure =
                matches.count == 1 && claims[matches[0]] == 1 && newcomer.isProved
                && roster.members[matches[0]].ids.isEmpty
            guard asking else {
                if isSure {
                    added[matches[0]] = [newcomer.id]
                } else {
                    warn("Left out, as unsure: \(newcomer.title)")
                }
                continue
            }
            guard let answer = try choose(for: newcomer, byDefault: isSure ? matches[0] : nil) else { break }
            guard let member = answer else { continue }
            added[member, default: []].append(newcomer.id)
            try store()
        }
        if !asking && !added.isEmpty { try store() }
    }

    /// Nil at the end of the input, and then nil for nobody.
    private func choose(for newcomer: Gathering.Newcomer, byDefault sure: Int?) throws -> Int?? {
        warn("\n" + newcomer.title + (newcomer.isProved ? "" : ", and has not proved that ID"))
        var choices = Array((newcomer.name.map(matcher.suggestions) ?? []).prefix(9))
        var standard = sure
        while true {
            for (number, member) in choices.enumerated() { warn("  \(number + 1). \(describe(member))") }
            let question =
                "Who is that? \(choices.isEmpty ? "A" : "A number, a") name, or - for nobody [\(standard == nil ? "-" : "1")]:"
            guard let answer = try ask(question)?.squeezed else {
                return nil
            }
            if answer.isEmpty || answer == "-" { return .some(answer.isEmpty ? standard : nil) }
            if ["y", "yes"].contains(answer.lowercased()), choices.count == 1 { return choices[0] }
            if let number = Int(answer), choices.indices.contains(number - 1) { return choices[number - 1] }
            if case let exact = matcher.exactMatches(for: answer), exact.count == 1 { return exact[0] }
            let found = Array(matcher.suggestions(for: answer).prefix(9))
            if found.isEmpty {
                warn("Nobody on the roster has that name.")
            } else {
                (choices, standard) = (found, found.count == 1 ? found[0] : nil)
            }
        }
    }

    private func describe(_ index: Int) -> String {
        let member = roster.members[index]
        let hasID = !member.ids.isEmpty || added[index] != nil
        return (member.name + (member.email.map { " <\($0)>" } ?? "") + (hasID ? ", who has an ID already" : ""))
            .printable
    }

    private mutating func store() throws {
        guard Files.stamp(of: path) == stamp else {
            throw Failure(.failed, "\(path) was changed meanwhile, so it is left alone. Run this again.")
        }
        try Files.replace(path, with: roster.text(adding: added), mode: Files.permissions(of: path))
        stamp = Files.stamp(of: path)
    }
}

extension Gathering.Newcomer {
    fileprivate var name: String? { label ?? claimedName }
}
