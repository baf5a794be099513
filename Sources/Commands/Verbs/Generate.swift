import Arguments

extension Verb {
    static let generate = Verb(
        "generate", "Print completions for a shell, or the commands' part of the manual",
        operands: ["bash|zsh|fish|man"]
    ) { arguments in
        let syntaxes = Commands.verbs.map(\.syntax)
        switch arguments.operands[0] {
        case "bash": try say(Completions(for: syntaxes).bash)
        case "zsh": try say(Completions(for: syntaxes).zsh)
        case "fish": try say(Completions(for: syntaxes).fish)
        case "man": try say(String(syntaxes.map(\.manual).joined().dropLast()))
        default: throw UsageError("Choose one of bash, zsh, fish and man.")
        }
    }
}
