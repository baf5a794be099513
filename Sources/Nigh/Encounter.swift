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

    init(_ fields: Properties) {
        self.init(
            id: fields["id"]?.string ?? "", start: fields["start"]?.double ?? 0,
            duration: fields["duration_s"]?.double ?? 0,
            range: fields["range"]?.string.flatMap(Proximity.init) ?? .unknown,
            distance: fields["distance_m"]?.double ?? 0)
        (label, claimedName) = (fields.text("label"), fields.text("claimed_name"))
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
