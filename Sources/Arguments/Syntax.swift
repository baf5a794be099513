public struct UsageError: Error, CustomStringConvertible {
    public let description: String

    public init(_ description: String) { self.description = description }
}

/// A long option: `--name`, or with a value `--name VALUE` or `--name=VALUE`.
public struct Option: Sendable {
    let name: String
    let value: String?
    let summary: String

    public init(_ name: String, value: String? = nil, _ summary: String) {
        (self.name, self.value, self.summary) = (name, value, summary)
    }

    var usage: String { "--" + name + (value.map { " " + $0 } ?? "") }
}

public struct Arguments: Sendable {
    public fileprivate(set) var operands: [String] = []
    public fileprivate(set) var wantsHelp = false
    fileprivate var options: [String: String] = [:]

    public subscript(option: String) -> String? { options[option] }

    public func has(_ option: String) -> Bool { options[option] != nil }

    /// The option's value, converted; nil if the option is absent.
    public func value<Value>(_ option: String, _ valid: String, _ convert: (String) -> Value?) throws(UsageError)
        -> Value?
    {
        guard let text = options[option] else { return nil }
        guard let value = convert(text) else { throw UsageError("--\(option) cannot be \"\(text)\"; use \(valid).") }
        return value
    }
}

/// One command's grammar, from which come both its parser and its help.
public struct Syntax: Sendable {
    public let command: String
    public let summary: String
    let operands: [String]
    let options: [Option]

    public init(_ command: String, summary: String, operands: [String] = [], options: [Option] = []) {
        (self.command, self.summary, self.operands, self.options) = (command, summary, operands, options)
    }

    public var usage: String { ([command] + operands + options.map { "[\($0.usage)]" }).joined(separator: " ") }

    public var help: String {
        (["Usage: \(usage)", summary] + (options.isEmpty ? [] : [Self.list(options.map { ($0.usage, $0.summary) })]))
            .joined(separator: "\n\n")
    }

    /// Terms and their meanings, in two columns.
    public static func list(_ rows: [(String, String)]) -> String {
        let width = rows.map(\.0.count).max() ?? 0
        return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n")
    }

    public func parse(_ words: [String]) throws(UsageError) -> Arguments {
        var (arguments, rest) = (Arguments(), words[...])
        while let word = rest.popFirst() {
            if word == "--" {
                arguments.operands += exchange(&rest, with: [])
            } else if word == "--help" || word == "-h" {
                arguments.wantsHelp = true
                return arguments
            } else if word.hasPrefix("-") && word != "-" {
                let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
                guard let option = options.first(where: { "--" + $0.name == parts[0] }) else {
                    let hint = suggestion(for: parts[0], among: options.map { "--" + $0.name })
                    throw UsageError("There is no option \(parts[0]).\(hint) Usage: \(usage)")
                }
                guard option.value != nil || parts.count == 1 else { throw misuse("\(parts[0]) takes no value") }
                guard let value = option.value == nil ? "" : parts.dropFirst().first ?? rest.popFirst() else {
                    throw misuse("\(parts[0]) needs a value")
                }
                arguments.options[option.name] = value
            } else {
                arguments.operands.append(word)
            }
        }
        // One in brackets may be left out.
        if let missing = operands.dropFirst(arguments.operands.count).first, !missing.hasPrefix("[") {
            throw misuse("\(missing) is missing")
        }
        if let extra = arguments.operands.dropFirst(operands.count).first {
            throw misuse("\"\(extra)\" is not expected")
        }
        return arguments
    }

    private func misuse(_ cause: String) -> UsageError { UsageError("\(cause). Usage: \(usage)") }
}
