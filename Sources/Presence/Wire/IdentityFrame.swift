/// A non-connectable advert, in the altbeacon.org format, that carries a node's specific UUID.
public struct IdentityFrame: Equatable, Sendable {
    public let uuid: UUID128
    public let powerAtOneMetre: Int?

    private static let beaconCode = BeaconFrame.altBeaconCode
    /// Fills the rest of the beacon ID, and tells our frames from other beacons.
    private static let marker = Array(Scheme.service.bytes.prefix(4))

    /// Nil for an ID that is not an upper-case UUID, since the frame could not give it back unchanged.
    public init?(id: PeerID, powerAtOneMetre: Int? = nil) {
        guard let uuid = UUID128(id.text), PeerID(uuid) == id else { return nil }
        self.uuid = uuid
        self.powerAtOneMetre = powerAtOneMetre
    }

    public init?(payload: [UInt8]) {
        guard payload.count == 24, payload.starts(with: Self.beaconCode), payload[18..<22].elementsEqual(Self.marker),
            let uuid = UUID128(bytes: payload[2..<18])
        else { return nil }
        self.uuid = uuid
        powerAtOneMetre = payload[23] & 1 == 1 ? Int(powerAtOneMetre: payload[22]) : nil
    }

    /// The format has no "unknown" power, so other receivers get a typical figure.
    public var payload: [UInt8] {
        Self.beaconCode + uuid.bytes + Self.marker
            + [UInt8(truncatingIfNeeded: powerAtOneMetre ?? BeaconFrame.typicalPower), powerAtOneMetre == nil ? 0 : 1]
    }
}
