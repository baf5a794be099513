import DBus

/// A device that runs the scheme. Its `id` and `claimedName` come from the air: treat them as untrusted text.
public struct Peer: Codable, Equatable, Sendable, Identifiable {
    /// Its specific UUID.
    public var id: String
    public var range: Proximity
    /// Smoothed, in dBm.
    public var rssi: Int
    /// A rough estimate, in metres.
    public var distance: Double
    /// Seconds since it was last heard.
    public var age: Double
    /// The user's name for it.
    public var label: String?
    public var claimedName: String?
    /// It proved its ID, from the address that it is heard at or with a friend's token.
    public var isVerified: Bool
    /// Never true of a peer that is not verified.
    public var isFriend: Bool

    package init(
        id: String, range: Proximity, rssi: Int, distance: Double, age: Double, label: String? = nil,
        claimedName: String?, isVerified: Bool, isFriend: Bool = false
    ) {
        (self.id, self.range, self.rssi, self.distance, self.age) = (id, range, rssi, distance, age)
        (self.label, self.claimedName, self.isVerified, self.isFriend) = (label, claimedName, isVerified, isFriend)
    }

    init?(_ fields: Properties) {
        guard let id = fields["id"]?.string, let range = fields["range"]?.string.flatMap(Proximity.init) else {
            return nil
        }
        self.init(
            id: id, range: range, rssi: fields["rssi_dbm"]?.integer ?? 0, distance: fields["distance_m"]?.double ?? 0,
            age: fields["age_s"]?.double ?? 0, label: fields.text("label"), claimedName: fields.text("claimed_name"),
            isVerified: fields["verified"] == .bool(true), isFriend: fields["friend"] == .bool(true))
    }

    /// A friend, or labelled.
    package var isKnown: Bool { isFriend || label != nil }

    package var fields: Properties {
        [
            "id": .string(id), "range": .string(range.rawValue), "rssi_dbm": .int32(Int32(clamping: rssi)),
            "distance_m": .double(distance), "age_s": .double(age), "label": .string(label ?? ""),
            "claimed_name": .string(claimedName ?? ""), "verified": .bool(isVerified), "friend": .bool(isFriend),
        ]
    }
}
