/// What is known of a peer at one moment.
public struct PeerReport: Equatable, Sendable {
    public let claim: Claim
    /// Where the claim was made, if over a link.
    public let address: Address?
    public internal(set) var range: Proximity
    public let rssi: Double
    public let distance: Double
    public let lastHeard: Seconds
}

public enum PeerChange: String, CaseIterable, Sendable {
    case arrived, range, left
    /// Its name or `isVerified` changed.
    case changed
}

/// One measurement, as the ranging code takes it.
public struct Reading: Equatable, Sendable {
    public let rssi: Int
    public let txPower: Int?

    public init(rssi: Int, txPower: Int?) {
        self.rssi = rssi
        self.txPower = txPower
    }

    init(_ advert: Advert, powerAtOneMetre: Int?) {
        self.init(rssi: advert.rssi, txPower: powerAtOneMetre.map(PathLoss.txPower) ?? advert.txPower)
    }
}
