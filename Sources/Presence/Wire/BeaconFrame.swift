/// An iBeacon's advert, or one in the altbeacon.org format.
public struct BeaconFrame: Equatable, Sendable {
    public enum Format: String, Sendable {
        case iBeacon = "ibeacon"
        case altBeacon = "altbeacon"
    }

    /// For a sender that has not been measured.
    public static let typicalPower = -59
    public static let appleCompany: UInt16 = 0x004C

    public let format: Format
    public let id: BeaconID
    /// Nil if what it states is impossible, as the 0 of an unconfigured beacon is.
    public let powerAtOneMetre: Int?

    static let altBeaconCode: [UInt8] = [0xBE, 0xAC]
    private static let iBeaconCode: [UInt8] = [0x02, 0x15]

    public init(_ id: BeaconID, powerAtOneMetre: Int? = nil) {
        (format, self.id, self.powerAtOneMetre) = (.iBeacon, id, powerAtOneMetre)
    }

    /// A node's identity frame is no beacon.
    public init?(company: UInt16, payload: [UInt8]) {
        // Some iBeacons add a byte for their battery.
        if company == Self.appleCompany, payload.starts(with: Self.iBeaconCode), payload.count >= 23 {
            format = .iBeacon
        } else if payload.starts(with: Self.altBeaconCode), payload.count == 24,
            company != Scheme.company || IdentityFrame(payload: payload) == nil
        {
            format = .altBeacon
        } else {
            return nil
        }
        guard let uuid = UUID128(bytes: payload[2..<18]) else { return nil }
        id = BeaconID(uuid, major: UInt16(bigEndian: payload[18..<20]), minor: UInt16(bigEndian: payload[20..<22]))
        powerAtOneMetre = Int(powerAtOneMetre: payload[22])
    }

    /// As an iBeacon, to go under `appleCompany`.
    public var payload: [UInt8] {
        Self.iBeaconCode + id.uuid.bytes + id.major.bigEndianBytes(2) + id.minor.bigEndianBytes(2)
            + [UInt8(truncatingIfNeeded: powerAtOneMetre ?? Self.typicalPower)]
    }
}
