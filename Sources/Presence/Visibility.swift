/// Who can see this node, most private first.
public enum Visibility: String, CaseIterable, Codable, Comparable, Sendable {
    case none, friends, everyone

    public static func < (lhs: Self, rhs: Self) -> Bool {
        allCases.drop { $0 != lhs }.dropFirst().contains(rhs)
    }
}
