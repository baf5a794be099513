import DBus

/// A stretch of time for which a friend or a labelled peer was near.
public struct Encounter: Equatable, Sendable {
    public var id: String
    public var label: String?
    public var claimedName: String?
    /// Seconds since 1970.
    public var start: Double
    public var duration: Double
    /// The nearest that they came.
    public var range: Proximity
    /// The least of the estimates, in metres.
    public var distance: Double

    package init(id: String, start: Double, duration: Double, range: Proximity, distance: Double) {
        (self.id, self.start, self.duration, self.range, self.distance) = (id, start, duration, range, distance)
    }

    init?(_ structure: Value) {
        let parts = structure.items
        guard parts.count == 7, let id = parts[0].string, let range = parts[5].string.flatMap(Proximity.init) else {
            return nil
        }
        self.init(
            id: id, start: parts[3].double ?? 0, duration: parts[4].double ?? 0, range: range,
            distance: parts[6].double ?? 0)
        (label, claimedName) = (parts[1].text, parts[2].text)
    }

    /// Not a dictionary, as the rest are: a year of those takes the bus several times as long.
    package static let signature = "(sssddsd)"

    package var structure: Value {
        .structure([
            .string(id), .string(label ?? ""), .string(claimedName ?? ""), .double(start), .double(duration),
            .string(range.rawValue), .double(distance),
        ])
    }

    public var end: Double { start + duration }

    package var fields: Properties {
        [
            "id": .string(id), "label": .string(label ?? ""), "claimed_name": .string(claimedName ?? ""),
            "start": .double(start),
            "duration_s": .double(duration), "range": .string(range.rawValue), "distance_m": .double(distance),
        ]
    }
}
