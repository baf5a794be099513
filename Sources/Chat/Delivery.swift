import Presence

/// How far one guest has got with the room's entries, and so what to send next.
struct Delivery {
    /// More wait, and then go in fewer and larger messages.
    private static let window = 8
    /// A broker loses messages when it restarts. An acknowledgement takes far less than this.
    private static let patience: Seconds = 1.5

    /// In entries. Even the radio carries this many well within `RoomTimes.silence`.
    private static let stride = 16

    private(set) var acknowledged: Int
    private(set) var sent: Int
    /// When the guest last kept up.
    private var lastProgress: Seconds
    /// The last time that it was either nearly up to date or catching up at a fair pace.
    private var milestone: (entry: Int, time: Seconds)

    /// Where each message that is under way ends, and when it went.
    private var underWay: [(end: Int, time: Seconds)] = []

    init(from first: Int, at time: Seconds) {
        (acknowledged, sent, lastProgress, milestone) = (first, first, time, (first, time))
    }

    var canSend: Bool { underWay.count < Self.window }

    /// One that only crawls would hold the whole room up.
    func hasFailed(at time: Seconds) -> Bool {
        time - lastProgress >= RoomTimes.silence || time - milestone.time >= 2 * RoomTimes.silence
    }

    /// For a silence that is not the guest's fault.
    mutating func excuse(at time: Seconds) { (lastProgress, milestone.time) = (time, time) }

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
        if next == end || next - milestone.entry >= Self.stride { milestone = (next, time) }
        (acknowledged, sent) = (next, max(sent, next))
        underWay.removeAll { $0.end <= next }
        if mayHaveLostSome, let oldest = underWay.first, time - oldest.time >= Self.patience { rewind() }
    }

    mutating func rewind() { (sent, underWay) = (acknowledged, []) }
}
