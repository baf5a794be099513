import INI
import Linux
import MQTT
import Presence

/// A file of one main section and any number of offices: the form of both a board's settings and a reporter's.
struct OfficeFile {
    static let brokerKeys = ["Broker", "User", "PasswordFile", "CAFile"]

    let main: INIFile.Section?
    let offices: [Office]

    init(text: String, path: String, main kind: String, keys: [String]) throws(INIError) {
        let entries = try INIFile(text: text, name: path).entries
        if let stray = entries.first(where: { ![kind.lowercased(), "office"].contains($0.heading.kind) }) {
            throw stray.error("\(stray.key.printable) must come under the heading [\(kind)], or [Office NAME]")
        }
        main = try entries.sections(of: kind.lowercased(), areNamed: false).first
        try main?.allow(keys + Self.brokerKeys)
        offices = try entries.sections(of: "office").map(Office.init)
        let regions = offices.compactMap(\.region)
        guard Set(regions).count == regions.count else {
            throw INIError(file: path, "two offices have the same Beacon=")
        }
        guard offices.count <= Limits.regions, offices.count(where: \.isLocal) <= 1 else {
            throw INIError(file: path, "there may be at most \(Limits.regions) offices, and only one with Local=yes")
        }
    }

    /// A relative path starts at the file's own folder.
    func path(_ key: String) throws(INIError) -> String? {
        guard let entry = main?[key], let path = try entry.optional("a path", { $0 }) else { return nil }
        return path.hasPrefix("/") ? path : Files.directory(of: entry.file) + path
    }

    /// With no password yet, so that one who may not read that can still use the file.
    func brokerAddress() throws(INIError) -> Broker? {
        try main?["Broker"]?.optional(Broker.examples, Broker.init(url:))
    }

    func broker() throws -> Broker? {
        try brokerAddress()?.signingIn(
            as: main?["User"]?.optional("a name") { $0 }, passwordFile: path("PasswordFile"),
            authorityFile: path("CAFile"))
    }
}
