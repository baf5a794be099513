import Nigh
import Presence

/// A peer or a beacon.
protocol Ranged {
    var range: Proximity { get }
    var distance: Double { get }
    var rssi: Int { get }
}

extension Beacon: Ranged {}

extension Ranged {
    /// The columns under `Peer.heading`.
    var measures: String {
        let style: Style =
            switch range {
            case .immediate: .green
            case .near: .yellow
            case .far: .blue
            case .unknown: .faint
            }
        return style(range.rawValue.padded(to: 9)) + String(metres: distance).rightAligned(in: 10)
            + "\(rssi) dBm".rightAligned(in: 9)
    }

}

extension Peer: Ranged {
    static let heading = "RANGE      DISTANCE   SIGNAL"

    var proofMark: String { isFriend ? "friend" : isVerified ? "verified" : "-" }
}

extension String {
    init(metres: Double) { self = metres < 10 ? "\(metres.rounded(toPlaces: 1)) m" : "\(Int(metres.rounded())) m" }
}
