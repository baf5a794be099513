/// The four longest of a link's last 200 to 400 gaps, in fixed memory.
///
/// It forgets by count, not by time, so a link that is seldom heard keeps its lessons for longer.
struct LongestGaps: Equatable, Sendable {
    /// Forty seconds of a healthy link; over four minutes of one that advertises every 1.28 s.
    private static let batchSize: UInt8 = 200

    /// Longest first.
    private var current = SIMD4<Float>.zero
    private var both = SIMD4<Float>.zero
    private var countInBatch: UInt8 = 0

    /// Rank 0 is the longest, and 3 the last that is kept.
    subscript(rank: Int) -> Seconds { Seconds(both[min(rank, both.scalarCount - 1)]) }

    mutating func add(_ gap: Seconds) {
        if countInBatch == Self.batchSize { (both, current, countInBatch) = (current, .zero, 0) }
        countInBatch += 1
        Self.insert(Float(gap), into: &current)
        Self.insert(Float(gap), into: &both)
    }

    private static func insert(_ gap: Float, into ranking: inout SIMD4<Float>) {
        var carried = gap
        for rank in ranking.indices where carried > ranking[rank] {
            (ranking[rank], carried) = (carried, ranking[rank])
        }
    }
}
