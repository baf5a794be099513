import INI
import Linux
import Nigh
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
    private(set) var logsPlaces = false
    package private(set) var places: [Place] = []

    private static let keys = [
        "Visibility", "Detecting", "MaxVisibility", "Identifier", "Adapter", "ClearInterval", "LogRanges", "LogPeers",
        "LogPlaces", "ImmediateEdge", "NearEdge", "PowerAtOneMetre",
    ]

    /// Reads the file, then `PATH.d/*.conf` in order of name. Only the standard file may be missing.
    init(path: String) throws {
        let dropIns = try Files.dropIns(in: path + ".d")
        let main = path == Self.standardPath ? try Files.readIfPresent(path) ?? "" : try Files.read(path)
        try self.init(
            files: [INIFile(text: main, name: path)] + dropIns.map { try INIFile(text: Files.read($0), name: $0) })
    }

    package init(files: [INIFile]) throws(INIError) {
        let entries = files.flatMap(\.entries)
        for entry in entries where entry.heading.kind != "place" { try apply(entry) }
        places = try entries.sections(of: "place").map(Self.place)
        guard places.count <= Limits.places else {
            throw INIError(file: files.last?.entries.last?.file ?? "", "there may be at most \(Limits.places) places")
        }
        engine.reportsAll = logRanges == .all
        if engine.edges.immediateDBm <= engine.edges.nearDBm,
            let last = entries.last(where: { $0.key.lowercased().hasSuffix("edge") })
        {
            throw last.error("ImmediateEdge must be nearer than NearEdge")
        }
    }

    private static func place(_ section: INIFile.Section) throws(INIError) -> Place {
        try section.allow(["Region", "Visibility", "Notify"])
        var place = Place(
            name: section.name, region: try section.required("Region").region(),
            visibility: try section["Visibility"]?.choice(), notifies: try section["Notify"]?.flag() ?? false)
        place.isConfigured = true
        return place
    }

    private mutating func apply(_ entry: INIFile.Entry) throws(INIError) {
        guard entry.section.lowercased().filter({ $0 != " " }) == "nigh" else {
            throw entry.error("\(entry.key.printable) must come under the heading [Nigh], or [Place NAME]")
        }
        switch try entry.key(among: Self.keys) {
        case "Visibility": switches.visibility = try entry.choice()
        case "MaxVisibility": switches.maxVisibility = try entry.choice()
        case "Detecting": switches.isDetecting = try entry.flag()
        case "LogRanges": logRanges = try entry.choice()
        case "LogPeers": logPeers = try entry.choice()
        case "LogPlaces": logsPlaces = try entry.flag()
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
            powerAtOneMetre = try entry.optional("a level from -100 dBm to -20 dBm") { Quantity($0)?.powerAtOneMetre }
        default: break
        }
    }
}

extension INIFile.Entry {
    fileprivate func edge() throws(INIError) -> Double {
        try parse("a level from -120 dBm to -20 dBm, or a distance from 0.1 m to 100 m") { text in
            guard let edge = Quantity(text) else { return nil }
            if edge.unit == "m" {
                return (0.1...100).contains(edge.number) ? PathLoss.level(atMetres: edge.number) : nil
            }
            return ["", "dbm"].contains(edge.unit) && (-120 ... -20).contains(edge.number) ? edge.number : nil
        }
    }
}
