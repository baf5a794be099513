import Nigh
import Presence

/// The latest events, numbered, for clients that follow by long polling.
package struct ChangeLog {
    /// Two events for each peer of a full table.
    private static let capacity = 2 * Limits.peers

    /// Tells this run's cursors from an earlier one's.
    private let epoch: String
    private var events: [Event] = []
    private var total = 0

    package init(epoch: UInt32 = .random(in: 0 ... .max)) { self.epoch = epoch.hex + "-" }

    package var cursor: String { epoch + String(total) }

    package mutating func append(_ event: Event) {
        if events.count < Self.capacity { events.append(event) } else { events[total % Self.capacity] = event }
        total += 1
    }

    /// Nil if the cursor is not one of ours, or is so far behind that events have been dropped.
    package func events(after cursor: String) -> [Event]? {
        guard cursor.hasPrefix(epoch), let seen = Int(cursor.dropFirst(epoch.count)),
            (total - events.count...total).contains(seen)
        else { return nil }
        return (seen..<total).map { events[$0 % Self.capacity] }
    }
}
