import Arguments
import Presence

/// One command of `nighctl`.
struct Verb: Sendable {
    let words: [String]
    let syntax: Syntax
    let run: @Sendable (Arguments) async throws -> Void

    init(
        _ name: String, _ summary: String, operands: [String] = [], options: [Option] = [],
        run: @escaping @Sendable (Arguments) async throws -> Void
    ) {
        words = name.split(separator: " ").map(String.init)
        syntax = Syntax("nighctl " + name, summary: summary, operands: operands, options: options + [.json])
        self.run = run
    }
}

extension Option {
    fileprivate static let json = Option("json", "Print JSON")
    static let read = Option("read", "Connect to unknown peers even while hidden, which shows them your address")
}

extension Arguments {
    var wantsJSON: Bool { has("json") }

    func duration(_ option: String) throws(UsageError) -> Duration? {
        try value(option, "a time of at most a year, \(Quantity.durationExamples)") { text in
            Quantity(text)?.seconds.flatMap { $0 > 0 && $0 <= 366 * 86400 ? .seconds($0) : nil }
        }
    }
}

extension Duration {
    var seconds: Seconds { self / .seconds(1) }
}
