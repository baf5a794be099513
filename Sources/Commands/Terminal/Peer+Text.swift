import Nigh
import Presence

extension Peer {
    static let heading = "RANGE      DISTANCE   SIGNAL"

    /// The columns under `heading`.
    var measures: String {
        let style: Style =
            switch range {
            case .immediate: .green
            case .near: .yellow
            case .far: .blue
            case .unknown: .faint
            }
        let metres = distance < 10 ? "\(distance.rounded(toPlaces: 1)) m" : "\(Int(distance.rounded())) m"
        return style(range.rawValue.padded(to: 9)) + metres.rightAligned(in: 10) + "\(rssi) dBm".rightAligned(in: 9)
    }

    /// Only the user's own label stands bare, and only a real UUID does: whatever else a peer sends is in quotes.
    var title: String {
        let shownID = UUID128(id) == nil ? id.quoted : id
        if let label { return Style.bold(label.printable) + " " + Style.faint("(\(shownID))") }
        return shownID + (claimedName.map { " says " + $0.quoted } ?? "")
    }

    var proofMark: String { isVerified ? "verified" : "-" }
}

extension String {
    var quoted: String { "\"" + replacing("\\", with: "\\\\").replacing("\"", with: "\\\"").printable + "\"" }
}
