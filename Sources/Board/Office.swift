import GLib
import INI
import Presence

public struct Office: Sendable {
    public let name: String
    public let zone: Zone
    /// By which laptops know that they are there.
    public let region: Region?
    /// The board's own radio hears it.
    public let isLocal: Bool

    public init(name: String, zone: Zone, region: Region? = nil, isLocal: Bool = false) {
        (self.name, self.zone, self.region, self.isLocal) = (name, zone, region, isLocal)
    }

    /// A laptop cannot go by its own time zone, so an office that it reports must state one.
    init(_ section: INIFile.Section) throws(INIError) {
        try section.allow(["TimeZone", "Beacon", "Local"])
        let isLocal = try section["Local"]?.flag() ?? false
        let region = try (isLocal ? section["Beacon"] : section.required("Beacon"))?.region()
        let zone = try (region == nil ? section["TimeZone"] : section.required("TimeZone"))?
            .parse("a name such as Europe/London; for the list, run: timedatectl list-timezones", Zone.init(named:))
        self.init(name: section.name, zone: zone ?? Zone(), region: region, isLocal: isLocal)
    }
}
