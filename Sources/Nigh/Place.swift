import DBus
import Presence

/// A region with a name.
public struct Place: Codable, Equatable, Sendable {
    public var name: String
    /// As `Region` writes it.
    public var region: String
    /// In force while the machine is there.
    public var visibility: Visibility?
    /// The agent shows a notification on entering it.
    public var notifies: Bool
    public var isInside = false
    /// It comes from the configuration, and only that can change it.
    public var isConfigured = false

    public init(name: String, region: Region, visibility: Visibility? = nil, notifies: Bool = false) {
        (self.name, self.region, self.visibility, self.notifies) = (name, region.description, visibility, notifies)
    }

    init?(_ fields: Properties) {
        guard let name = fields.text("place"), let region = fields["region"]?.string.flatMap(Region.init) else {
            return nil
        }
        self.init(
            name: name, region: region, visibility: fields["place_visibility"]?.string.flatMap(Visibility.init),
            notifies: fields["notify"] == .bool(true))
        (isInside, isConfigured) = (fields["inside"] == .bool(true), fields["configured"] == .bool(true))
    }

    package var exited: Place {
        var copy = self
        copy.isInside = false
        return copy
    }

    /// The event that brought it to its present state.
    package var change: String { isInside ? "entered" : "exited" }

    package var fields: Properties {
        [
            "place": .string(name), "region": .string(region), "place_visibility": .string(visibility?.rawValue ?? ""),
            "notify": .bool(notifies), "inside": .bool(isInside), "configured": .bool(isConfigured),
        ]
    }
}
