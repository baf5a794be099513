/// Holds a range until the level has been past its edge by enough, for long enough.
struct RangeLatch: Sendable {
    /// In dB. RSSI comes in whole decibels, so a level this close to an edge says nothing.
    private static let margin = 1.0
    /// In dB beyond the margin, summed over samples: three samples for a level 3 dB past the edge.
    private static let evidenceNeeded = 5.0

    private(set) var range: Proximity
    /// Positive for a move outwards.
    private var evidence = 0.0

    init(_ range: Proximity) { self.range = range }

    mutating func weigh(_ level: Double, against edges: RangeEdges) {
        let seen = edges.range(at: level)
        guard seen != range else {
            evidence = 0
            return
        }

        let outwards = seen > range
        let edge = (outwards ? range == .immediate : range == .near) ? edges.immediateDBm : edges.nearDBm
        let direction = outwards ? 1.0 : -1.0
        // The cap means that one freak sample never changes the range, and two clear ones always do.
        let gain = min(abs(level - edge) - Self.margin, Self.evidenceNeeded / 2)
        let total = max(max(evidence * direction, 0) + gain, 0)
        if total >= Self.evidenceNeeded { self = RangeLatch(seen) } else { evidence = total * direction }
    }
}
