/// A span of time, or a reading of a clock that never goes back.
public typealias Seconds = Double

/// A point on both of a node's clocks. Absence is counted on the second, so time spent deaf is nobody's silence.
public struct Moment: Equatable, Sendable {
    public var time: Seconds
    /// How long the radio has listened in all, up to `time`.
    public var listened: Seconds

    public init(time: Seconds, listened: Seconds) {
        self.time = time
        self.listened = listened
    }
}
