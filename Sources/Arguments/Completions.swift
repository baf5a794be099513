/// Shell completions for a program's commands, each of one or two words after the program's name.
public struct Completions {
    private let program: String
    private let commands: [Syntax]

    public init(for commands: [Syntax]) { (program, self.commands) = (commands.first?.words.first ?? "", commands) }

    /// Each run of words that can be typed: the command that it is, if any, and the words that can follow.
    private var stems: [(path: String, syntax: Syntax?, next: [(word: String, summary: String)])] {
        let paths = commands.flatMap { command in
            (0..<command.words.count).map { Array(command.words.dropFirst().prefix($0)) }
        }
        return Set(paths).sorted { ($1.count, $0.joined()) < ($0.count, $1.joined()) }.map { path in
            var next: [(word: String, summary: String)] = []
            for command in commands where command.words.dropFirst().starts(with: path) {
                guard let word = command.words.dropFirst(1 + path.count).first,
                    !next.contains(where: { $0.word == word })
                else { continue }
                next.append((word, command.summary))
            }
            return (path.joined(separator: " "), commands.first { $0.words.dropFirst().elementsEqual(path) }, next)
        }
    }

    /// It leaves files to readline, by offering nothing.
    public var bash: String {
        let cases = stems.map { path, syntax, next in
            let options = (syntax?.options.map { "--" + $0.name } ?? []) + ["--help"]
            let words = next.map(\.word) + (syntax?.choices ?? [])
            return
                "        \(Self.pattern(path))) stem='\(path)' words='\(words.joined(separator: " "))' options='\(options.joined(separator: " "))' ;;"
        }
        return """
            _\(program)() {
                local current=${COMP_WORDS[COMP_CWORD]} typed="${COMP_WORDS[*]:1:COMP_CWORD-1}" stem words options
                case "$typed " in
            \(cases.joined(separator: "\n"))
                esac
                if [[ $current == -* ]]; then words=$options; elif [[ $typed != "$stem" ]]; then words=; fi
                mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
            }
            complete -o default -F _\(program) \(program)
            """
    }

    public var zsh: String {
        let cases = stems.map { path, syntax, next in
            let options = (syntax?.options ?? []).map { option in
                "--\(option.name)[\(option.summary)]"
                    + (option.value.map { ":\($0):" + (option.takesPath ? "_files" : "") } ?? "")
            }
            let words = next.map { "\($0):\($1)" } + (syntax?.choices ?? [])
            return
                "    \(Self.pattern(path)))\n        stem='\(path)'\n        next=(\(words.map(Self.quoted).joined(separator: " ")))\n"
                + "        specs=(\((options + (syntax?.takesPath == true ? ["*:file:_files"] : ["*: :"])).map(Self.quoted).joined(separator: " "))) ;;"
        }
        return """
            #compdef \(program)
            local typed="${words[2,CURRENT-1]}" stem
            local -a next specs
            case "$typed " in
            \(cases.joined(separator: "\n"))
            esac
            if [[ $typed == "$stem" && $PREFIX != -* && $#next -gt 0 ]]; then _describe command next; else _arguments $specs; fi
            """
    }

    public var fish: String {
        let lines = stems.flatMap { path, syntax, next -> [String] in
            let start = "complete -c \(program) -n"
            let words = (next + (syntax?.choices.map { ($0, "") } ?? [])).map {
                "\(start) '__\(program)_typed \"^\(path)\\$\"' -a \($0) -d \(Self.quoted($1))"
            }
            let longer = next.isEmpty ? "" : "(?! (\(next.map(\.word).joined(separator: "|"))))"
            let condition = "\(start) '__\(program)_typed \"^\(path)\\b\(longer)\"'"
            let options = (syntax?.options ?? []).map {
                "\(condition) -l \($0.name)\($0.value == nil ? "" : $0.takesPath ? " -r -F" : " -x") -d \(Self.quoted($0.summary))"
            }
            return words + options + (syntax?.takesPath == true ? ["\(condition) -F"] : [])
        }
        return """
            function __\(program)_typed
                set -l words (commandline -opc)
                string match -qr -- $argv[1] "$words[2..]"
            end
            complete -c \(program) -f
            \(lines.joined(separator: "\n"))
            """
    }

    private static func pattern(_ path: String) -> String { path.isEmpty ? "*" : "'\(path) '*" }

    private static func quoted(_ text: String) -> String {
        "'" + text.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
    }
}

extension Syntax {
    fileprivate var words: [String] { command.split(separator: " ").map(String.init) }
    fileprivate var takesPath: Bool { operands.contains("FILE") }

    /// Those of an operand such as `bash|zsh`.
    fileprivate var choices: [String] {
        operands.filter { $0.contains("|") }.flatMap { $0.split(separator: "|") }.map(String.init)
    }
}

extension Option {
    fileprivate var takesPath: Bool { value == "FILE" || value == "DIR" }
}
