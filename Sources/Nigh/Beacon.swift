import DBus
import Presence

/// An iBeacon or an altbeacon.org beacon that is being heard.
public struct Beacon: Equatable, Sendable, Identifiable {
    public var id: BeaconID
    public var format: BeaconFrame.Format
    public var range: Proximity
    /// Smoothed, in dBm.
    public var rssi: Int
    /// A rough estimate, in metres.
    public var distance: Double
    /// Seconds since it was last heard.
    public var age: Double

    package init(_ report: BeaconReport, at time: Seconds) {
        (id, format, range) = (report.frame.id, report.frame.format, report.range)
        (rssi, distance) = (Int(exactly: report.rssi.rounded()) ?? 0, report.distance.rounded(toPlaces: 2))
        age = (time - report.lastHeard).rounded(toPlaces: 2)
    }

    init?(_ fields: Properties) {
        guard let id = fields["region"]?.string.flatMap(Region.init).flatMap(BeaconID.init(in:)),
            let format = fields["format"]?.string.flatMap(BeaconFrame.Format.init),
            let range = fields["range"]?.string.flatMap(Proximity.init)
        else { return nil }
        (self.id, self.format, self.range, rssi) = (id, format, range, fields["rssi_dbm"]?.integer ?? 0)
        (distance, age) = (fields["distance_m"]?.double ?? 0, fields["age_s"]?.double ?? 0)
    }

    package var fields: Properties {
        [
            "region": .string(id.description), "uuid": .string(id.uuid.text), "major": .uint16(id.major),
            "minor": .uint16(id.minor), "format": .string(format.rawValue), "range": .string(range.rawValue),
            "rssi_dbm": .int32(Int32(clamping: rssi)), "distance_m": .double(distance), "age_s": .double(age),
        ]
    }
}
