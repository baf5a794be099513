import INI
import Linux
import Presence

/// nighd.conf and its drop-ins.
package struct Configuration {
    enum RangeLogging: String, CaseIterable { case changes, all, no }
    enum PeerLogging: String, CaseIterable { case all, known }

    static let standardPath = "/etc/nigh/nighd.conf"

    private(set) var switches = Switches.Defaults()
    private(set) var engine = Settings()
    private(set) var identifier: PeerID?
    private(set) var adapter: String?
    private(set) var powerAtOneMetre: Int?
    private(set) var logRanges = RangeLogging.changes
    private(set) var logPeers = PeerLogging.all

    private static let keys = [
        "Visibility", "Detecting", "MaxVisibility", "Identifier", "Adapter", "ClearInterval", "LogRanges", "LogPeers",
        "ImmediateEdge", "NearEdge", "PowerAtOneMetre",
    ]

    /// Reads the file, then `PATH.d/*.conf` in order of name. Only the standard file may be missing.
    init(path: String) throws {
        let dropIns = try Files.entries(of: path + ".d").filter { $0.hasSuffix(".conf") }
        let main = path == Self.standardPath ? try Files.readIfPresent(path) ?? "" : try Files.read(path)
        try self.init(
            files: [INIFile(text: main, name: path)] + dropIns.map { try INIFile(text: Files.read($0), name: $0) })
    }

    package init(files: [INIFile]) throws(INIError) {
        let entries = files.flatMap(\.entries)
        for entry in entries { try apply(entry) }
        engine.reportsAll = logRanges == .all
        if engine.edges.immediateDBm <= engine.edges.nearDBm,
            let last = entries.last(where: { $0.key.lowercased().hasSuffix("edge") })
        {
            throw last.error("ImmediateEdge must be nearer than NearEdge")
        }
    }

    private mutating func apply(_ entry: INIFile.Entry) throws(INIError) {
        guard entry.section.lowercased().filter({ $0 != " " }) == "nigh" else {
            throw entry.error("\(entry.key.printable) must come under the heading [Nigh]")
        }
        switch Self.keys.first(where: { $0.lowercased() == entry.key.lowercased() }) {
        case "Visibility": switches.visibility = try entry.choice()
        case "MaxVisibility": switches.maxVisibility = try entry.choice()
        case "Detecting": switches.isDetecting = try entry.flag()
        case "LogRanges": logRanges = try entry.choice()
        case "LogPeers": logPeers = try entry.choice()
        case "ImmediateEdge": engine.edges.immediateDBm = try entry.edge()
        case "NearEdge": engine.edges.nearDBm = try entry.edge()
        case "Identifier":
            identifier = try entry.optional("a UUID, or other printable text of at most \(Limits.textBytes) bytes") {
                text in
                let isClean = text == text.printable && !text.contains("\u{FFFD}") && !text.contains("#")
                return isClean ? UUID128(text).map(PeerID.init) ?? PeerID(text) : nil
            }
        case "Adapter":
            adapter = try entry.optional("a name such as hci0, or an address such as 00:1A:7D:DA:71:13") { text in
                let isName = text.lowercased().hasPrefix("hci") && UInt16(text.dropFirst(3)) != nil
                return isName ? text.lowercased() : Address(text, isRandom: false)?.text
            }
        case "ClearInterval":
            engine.clearInterval = try entry.parse("a time from 1 s to 1 d, \(Quantity.durationExamples)") {
                Quantity($0)?.seconds.flatMap { (1...86400).contains($0) ? $0 : nil }
            }
        case "PowerAtOneMetre":
            powerAtOneMetre = try entry.optional("a level from -100 dBm to -20 dBm") { text in
                Quantity(text).flatMap { ["", "dbm"].contains($0.unit) ? Int(exactly: $0.number.rounded()) : nil }
                    .flatMap { Int.plausiblePowerAtOneMetre.contains($0) ? $0 : nil }
            }
        default:
            throw entry.error(
                "there is no key \(entry.key.printable); the keys are \(Self.keys.joined(separator: ", "))")
        }
    }
}

extension INIFile.Entry {
    func parse<Value>(_ valid: String, _ convert: (String) -> Value?) throws(INIError) -> Value {
        guard let parsed = convert(bareValue) else {
            throw error("\(key) cannot be \"\(value.printable)\"; use \(valid)")
        }
        return parsed
    }

    func choice<Choice: CaseIterable & RawRepresentable<String>>() throws(INIError) -> Choice {
        try parse("one of: " + Choice.allCases.map(\.rawValue).joined(separator: ", ")) {
            Choice(rawValue: $0.lowercased())
        }
    }

    func flag() throws(INIError) -> Bool {
        let words = [
            "yes": true, "true": true, "on": true, "1": true, "no": false, "false": false, "off": false, "0": false,
        ]
        return try parse("one of: yes, no") { words[$0.lowercased()] }
    }

    /// An empty value brings back the default, so that a drop-in can undo the main file.
    fileprivate func optional<Value>(_ valid: String, _ convert: (String) -> Value?) throws(INIError) -> Value? {
        bareValue.isEmpty ? nil : try parse(valid, convert)
    }

    fileprivate func edge() throws(INIError) -> Double {
        try parse("a level from -120 dBm to -20 dBm, or a distance from 0.1 m to 100 m") { text in
            guard let edge = Quantity(text) else { return nil }
            if edge.unit == "m" {
                return (0.1...100).contains(edge.number) ? PathLoss.level(atMetres: edge.number) : nil
            }
            return ["", "dbm"].contains(edge.unit) && (-120 ... -20).contains(edge.number) ? edge.number : nil
        }
    }

    /// Without a trailing comment or surrounding quotes.
    private var bareValue: String {
        let words = value.split(separator: " ", omittingEmptySubsequences: false).prefix { !$0.hasPrefix("#") }
        let text = words.reversed().drop(while: \.isEmpty).reversed().joined(separator: " ")
        let isQuoted = text.count >= 2 && text.first == text.last && "\"'".contains(text.first ?? " ")
        return isQuoted ? String(text.dropFirst().dropLast()) : text
    }
}
