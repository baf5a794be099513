import Arguments
import Nigh
import Presence

public enum Commands {
    /// One that is the start of another comes before it.
    static let verbs: [Verb] = [
        .start, .stop, .pause, .status, .peers, .watch, .wait, .name, .label, .friendAdd, .friendInvite, .friendList,
        .friendRemove, .friendMute, .friendUnmute, .friendExport, .friendImport, .history, .beacons, .beaconTransmit,
        .placeAdd, .placeList, .placeRemove, .rosterEnrol, .rosterList, .board, .boardInvite, .boardJoin, .boardLeave,
        .boardReport, .attendance, .checkin, .chat, .toss, .calibrate, .record, .replay, .doctor, .agent, .generate,
    ]

    public static func main(_ words: [String]) async -> Int32 {
        do {
            try await run(words)
            return 0
        } catch {
            let failure = Failure(error)
            if !failure.message.isEmpty { warn(failure.message.printable) }
            return failure.status.rawValue
        }
    }

    private static func run(_ words: [String]) async throws {
        guard words != ["--version"] else { return try say("nighctl \(nighVersion)") }
        let isHelp = ["help", "--help", "-h"].contains(words.first)
        guard !isHelp || words.count > 1 else { return try explain(help) }
        // These two may come before the command.
        let moved =
            isHelp
            ? words.dropFirst() + ["--help"] : words.first == "--json" ? words.dropFirst() + ["--json"] : words[...]
        var words = (moved.first?.hasPrefix("-") ?? true ? ["peers"] : []) + Array(moved)
        if words.starts(with: ["roster", "enroll"]) { words[1] = "enrol" }
        guard let verb = verbs.last(where: { words.starts(with: $0.words) }) else {
            let next = verbs.filter { $0.words[0] == words[0] }.map { $0.words[1] }
            guard next.isEmpty else {
                throw UsageError("After \"\(words[0])\" comes one of: \(next.joined(separator: ", ")).")
            }
            let hint = suggestion(for: words[0], among: verbs.map { $0.words[0] })
            throw UsageError("There is no command \"\(words[0])\".\(hint) For the list, run: nighctl help")
        }
        let arguments = try verb.syntax.parse(Array(words.dropFirst(verb.words.count)))
        try await arguments.wantsHelp ? explain(verb.syntax.help) : verb.run(arguments)
    }

    private static var help: String {
        """
        Usage: nighctl [COMMAND] [OPTIONS]

        Tells who is near, over Bluetooth LE. With no command, it lists the peers.

        \(Syntax.list(verbs.map { ($0.words.joined(separator: " "), $0.syntax.summary) }))

        For a command's options, run: nighctl COMMAND --help
        """
    }
}
