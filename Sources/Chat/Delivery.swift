import Presence

/// How far one guest has got with the room's entries, and so what to send next.
struct Delivery {
    /// More wait, and then go in fewer and larger messages.
    private static let window = 8
    /// A broker loses messages when it restarts. An acknowledgement takes far less than this.
    private static let patience: Seconds = 1.5

    private(set) var acknowledged: Int
    private(set) var sent: Int
    /// When the guest last kept up.
    var lastProgress: Seconds

    /// Where each message that is under way ends, and when it went.
    private var underWay: [(end: Int, time: Seconds)] = []

    init(from first: Int, at time: Seconds) { (acknowledged, sent, lastProgress) = (first, first, time) }

    var canSend: Bool { underWay.count < Self.window }

    mutating func noteSent(_ count: Int, at time: Seconds) {
        sent += count
        underWay.append((sent, time))
    }

    /// `next` is the first entry that the guest lacks, and `end` the first that does not exist yet.
    mutating func acknowledge(_ next: Int, of end: Int, mayHaveLostSome: Bool, at time: Seconds) {
        guard (acknowledged...end).contains(next) else { return }
        if next > acknowledged || next == end || underWay.first.map({ time - $0.time < Self.patience }) ?? true {
            lastProgress = time
        }
        (acknowledged, sent) = (next, max(sent, next))
        underWay.removeAll { $0.end <= next }
        if mayHaveLostSome, let oldest = underWay.first, time - oldest.time >= Self.patience { rewind() }
    }

    mutating func rewind() { (sent, underWay) = (acknowledged, []) }
}
