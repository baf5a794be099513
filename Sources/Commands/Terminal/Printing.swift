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

func say(json list: [Properties]) throws { try say(json: .list(list)) }

private struct JSON: Encodable {
    /// The bus has no null, and gives these as "" when there is none.
    private static let optionalKeys = ["label", "claimed_name", "name", "invitation"]

    let value: Value

    init(_ value: Value) { self.value = value }

    func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        if let fields = value.properties {
            var encodable: [String: JSON?] = fields.mapValues(JSON.init)
            for key in Self.optionalKeys where fields[key] == .string("") { encodable[key] = .some(nil) }
            try container.encode(encodable)
        } else if let scalar: any Encodable = value.string ?? value.bool ?? value.integer ?? value.double {
            try container.encode(scalar)
        } else {
            try container.encode(value.items.map(JSON.init))
        }
    }
}
