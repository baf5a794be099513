import DBus
import Nigh
import Presence

/// A client's arguments, checked.
extension Value {
    /// Nil for the 0 that means "no time limit".
    var duration: Seconds? { integer.flatMap { $0 == 0 ? nil : Seconds($0) } }

    func visibility() throws(NighError) -> Visibility {
        guard let visibility = string.flatMap(Visibility.init) else {
            let valid = Visibility.allCases.map(\.rawValue).joined(separator: ", ")
            throw NighError(.invalidArgument, "The visibility must be one of: \(valid).")
        }
        return visibility
    }

    var timeout: Seconds { Seconds(integer ?? 0) / 1000 }

    var channel: UInt32 { UInt32(clamping: integer ?? 0) }

    func name(as subject: String) throws(NighError) -> String? { try Contacts.tidy(string ?? "", as: subject) }

    func topic() throws(NighError) -> String {
        guard let topic = text, topic.utf8.count <= Limits.textBytes else {
            throw NighError(.invalidArgument, "A topic has from 1 to \(Limits.textBytes) bytes.")
        }
        return topic
    }

    func region() throws(NighError) -> Region {
        guard let region = string.flatMap(Region.init) else {
            throw NighError(.invalidArgument, "A region is \(Region.examples).")
        }
        return region
    }

    func regions() throws(NighError) -> [Region] {
        guard items.count <= Limits.regions else {
            throw NighError(.limitExceeded, "A program may ask for at most \(Limits.regions) regions.")
        }
        return try items.map { item throws(NighError) in try item.region() }
    }

    /// A power of 0 stands for the usual one.
    func beacon(power: Int) throws(NighError) -> BeaconFrame {
        guard let id = BeaconID(in: try region()), power == 0 || Int.plausiblePowerAtOneMetre.contains(power) else {
            throw NighError(.invalidArgument, "A beacon has a UUID, and a power of 0 or from -100 to -20 dBm.")
        }
        return BeaconFrame(id, powerAtOneMetre: power == 0 ? nil : power)
    }

    func peerID() throws(NighError) -> PeerID {
        guard let id = string.flatMap(PeerID.init) else {
            throw NighError(.invalidArgument, "An ID has from 1 to \(Limits.textBytes) bytes.")
        }
        return id
    }
}
