import DBus
import FoundationEssentials
import Linux
import Nigh
import Presence

func say(_ line: String) throws { try Output.standard.write(line + "\n") }

/// One line of JSON, which is as safe on a terminal as any other output.
func say(json value: Value) throws {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    try say(String(decoding: try encoder.encode(JSON(value)), as: UTF8.self).printable)
}

func say(json fields: Properties) throws { try say(json: .properties(fields)) }

/// An event, at the present time unless it has its own.
func say(timed fields: Properties) throws {
    try say(json: fields.merging(["time": .double(Clocks.wall.rounded(toPlaces: 3))]) { own, _ in own })
}

func say(json list: [Properties]) throws { try say(json: .list(list)) }

private struct JSON: Encodable {
    private struct Key: CodingKey {
        let stringValue: String
        let intValue: Int? = nil

        init(stringValue: String) { self.stringValue = stringValue }
        init?(intValue: Int) { nil }
    }

    /// The bus has no null, and gives these as "" when there is none.
    private static let optionalKeys = [
        "label", "claimed_name", "name", "invitation", "email", "place_visibility", "beacon_failure",
    ]

    let value: Value

    init(_ value: Value) { self.value = value }

    /// By each field's own type, since the encoder's generic path is several times slower.
    func encode(to encoder: any Encoder) throws {
        guard let fields = value.properties else { return try value.items.map(JSON.init).encode(to: encoder) }
        var object = encoder.container(keyedBy: Key.self)
        for (name, field) in fields {
            let key = Key(stringValue: name)
            switch field {
            case .string("") where Self.optionalKeys.contains(name): try object.encodeNil(forKey: key)
            case .string(let text): try object.encode(text, forKey: key)
            case .bool(let flag): try object.encode(flag, forKey: key)
            case .double(let number): try object.encode(number, forKey: key)
            case .array(of: "s", _): try object.encode(field.strings, forKey: key)
            case .array(_, let numbers): try object.encode(numbers.compactMap(\.integer), forKey: key)
            default: try object.encode(field.integer ?? 0, forKey: key)
            }
        }
    }
}
