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

    func peerID() throws(NighError) -> PeerID {
        guard let id = string.flatMap(PeerID.init) else {
            throw NighError(.invalidArgument, "An ID has from 1 to \(Limits.textBytes) bytes.")
        }
        return id
    }
}
