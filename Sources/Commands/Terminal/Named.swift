import Nigh
import Presence

/// A peer, a person or an encounter, as far as its names go.
protocol Named {
    var id: String { get }
    var label: String? { get }
    var claimedName: String? { get }
}

extension Peer: Named {}
extension Person: Named {}
extension Encounter: Named {}

extension Channel: Named {
    var id: String { peerID }
    var label: String? { nil }
}

extension Named {
    /// For where there is little room.
    var shortTitle: String {
        label.map { Style.bold($0.printable) } ?? (UUID128(id) == nil ? id.quoted : String(id.prefix(8)))
            + (claimedName.map { " says " + $0.quoted } ?? "")
    }

    /// Only the user's own label stands bare, and only a real UUID does: whatever else a peer sends is in quotes.
    var title: String {
        let shownID = UUID128(id) == nil ? id.quoted : id
        if let label { return Style.bold(label.printable) + " " + Style.faint("(\(shownID))") }
        return shownID + (claimedName.map { " says " + $0.quoted } ?? "")
    }
}

func say(_ people: [Person], asJSON: Bool, ifNone remark: String) throws {
    guard !asJSON else { return try say(json: people.map(\.fields)) }
    try say(people.isEmpty ? remark : people.map { $0.title + ($0.isMuted ? ", muted" : "") }.joined(separator: "\n"))
}
