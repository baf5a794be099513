import Presence

/// What the ranging code says at one whole second of a trace.
public struct Report: Equatable, Sendable {
    public static let csvHeader = "time_s,distance_m,zone"

    public let second: Int
    /// In metres; nil when the range is unknown.
    public let distance: Double?
    public let range: Proximity

    public var csvLine: String { "\(second),\(distance.map { "\(($0 * 1000).rounded() / 1000)" } ?? ""),\(range)" }
}
