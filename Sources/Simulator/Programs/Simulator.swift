import Arguments
import Linux

/// `nigh-sim`.
public enum Simulator {
    private static var verbs: [(syntax: Syntax, run: (Arguments) throws -> Int32)] {
        [
            (Demo.syntax, Demo.run), (Demo.trySyntax, Demo.tryScene), (Crowd.syntax, Crowd.run),
            (Hall.syntax, Hall.run), (Bench.syntax, Bench.run), (ClientTimes.syntax, ClientTimes.run),
        ]
    }

    public static func main(_ words: [String]) -> Int32 {
        do {
            guard let verb = verbs.first(where: { $0.syntax.command == "nigh-sim \(words.first ?? "")" }) else {
                throw UsageError("Usage:\n" + Syntax.list(verbs.map { ($0.syntax.command, $0.syntax.summary) }))
            }
            let arguments = try verb.syntax.parse(Array(words.dropFirst()))
            guard arguments.wantsHelp else { return try verb.run(arguments) }
            Output.standard.note(verb.syntax.help)
            return 0
        } catch {
            Output.error.note("\(error)")
            return error is UsageError ? 2 : 1
        }
    }
}
