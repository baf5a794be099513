import Presence

/// Values as people type them, with errors that say what is valid.
extension INIFile.Entry {
    /// The heading's first word in lower case, and the rest of it: `[Place London]` is a place called London.
    public var heading: (kind: String, name: String) {
        let words = section.split(whereSeparator: \.isWhitespace)
        return (words.first?.lowercased() ?? "", Self.unquoted(words.dropFirst().joined(separator: " ")))
    }

    /// The one of `keys` that this is, in whatever letter case.
    public func key(among keys: [String]) throws(INIError) -> String {
        guard let known = keys.first(where: { $0.lowercased() == key.lowercased() }) else {
            throw error("there is no key \(key.printable); the keys are \(keys.joined(separator: ", "))")
        }
        return known
    }

    public func parse<Value>(_ valid: String, _ convert: (String) -> Value?) throws(INIError) -> Value {
        guard let parsed = convert(bareValue) else {
            throw error("\(key) cannot be \"\(value.printable)\"; use \(valid)")
        }
        return parsed
    }

    public func choice<Choice: CaseIterable & RawRepresentable<String>>() throws(INIError) -> Choice {
        try parse("one of: " + Choice.allCases.map(\.rawValue).joined(separator: ", ")) {
            Choice(rawValue: $0.lowercased())
        }
    }

    public func flag() throws(INIError) -> Bool {
        let words = [
            "yes": true, "true": true, "on": true, "1": true, "no": false, "false": false, "off": false, "0": false,
        ]
        return try parse("one of: yes, no") { words[$0.lowercased()] }
    }

    public func region() throws(INIError) -> Region {
        try parse(Region.examples) { Region($0).flatMap { $0 == .all ? nil : $0 } }
    }

    /// An empty value brings back the default, so that a drop-in can undo the main file.
    public func optional<Value>(_ valid: String, _ convert: (String) -> Value?) throws(INIError) -> Value? {
        bareValue.isEmpty ? nil : try parse(valid, convert)
    }

    /// Without a trailing comment or surrounding quotes.
    private var bareValue: String {
        let words = value.split(separator: " ", omittingEmptySubsequences: false).prefix { !$0.hasPrefix("#") }
        return Self.unquoted(words.reversed().drop(while: \.isEmpty).reversed().joined(separator: " "))
    }

    private static func unquoted(_ text: String) -> String {
        let isQuoted = text.count >= 2 && text.first == text.last && "\"'".contains(text.first ?? " ")
        return isQuoted ? String(text.dropFirst().dropLast()) : text
    }
}
