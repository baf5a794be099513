/// The scheme's ranges, nearest first.
public enum Proximity: String, CaseIterable, Codable, Comparable, Sendable {
    case immediate, near, far
    /// Not heard.
    case unknown

    public static func < (lhs: Self, rhs: Self) -> Bool { lhs.rank < rhs.rank }

    private var rank: Int {
        switch self {
        case .immediate: 0
        case .near: 1
        case .far: 2
        case .unknown: 3
        }
    }
}
