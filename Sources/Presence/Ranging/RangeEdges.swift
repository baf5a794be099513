/// Where the ranges meet, as levels corrected for the sender's power.
public struct RangeEdges: Equatable, Sendable {
    /// The scheme's own edges.
    public static let standard = RangeEdges(immediateDBm: -72, nearDBm: -90)

    /// The weakest level that is `immediate`.
    public var immediateDBm: Double
    /// The weakest level that is `near`.
    public var nearDBm: Double

    public init(immediateDBm: Double, nearDBm: Double) {
        self.immediateDBm = immediateDBm
        self.nearDBm = nearDBm
    }

    public init(immediateMetres: Double, nearMetres: Double) {
        self.init(
            immediateDBm: PathLoss.level(atMetres: immediateMetres), nearDBm: PathLoss.level(atMetres: nearMetres))
    }

    func range(at level: Double) -> Proximity {
        level >= immediateDBm ? .immediate : level >= nearDBm ? .near : .far
    }
}
