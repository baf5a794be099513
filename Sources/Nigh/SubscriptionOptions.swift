import DBus

public struct SubscriptionOptions: OptionSet, Sendable {
    /// Scan most of the time, for as long as the subscription lasts.
    public static let fast = SubscriptionOptions(rawValue: 1)
    /// Connect to unknown peers even while this node is hidden, which shows them the adapter's address.
    public static let read = SubscriptionOptions(rawValue: 2)
    package static let foundDevices = SubscriptionOptions(rawValue: 4)
    package static let measurements = SubscriptionOptions(rawValue: 8)

    private static let byName: [String: SubscriptionOptions] = [
        "fast": .fast, "read": .read, "found_devices": .foundDevices, "measurements": .measurements,
    ]

    public let rawValue: UInt8

    public init(rawValue: UInt8) { self.rawValue = rawValue }

    package init(_ fields: Properties) throws(NighError) {
        self = []
        for (name, value) in fields {
            guard let option = Self.byName[name], let isOn = value.bool else {
                let valid = Self.byName.keys.sorted().joined(separator: ", ")
                throw NighError(
                    .invalidArgument, "Bad option \"\(name.prefix(40))\". The options, each a boolean, are: \(valid).")
            }
            if isOn { insert(option) }
        }
    }

    var fields: Properties { Self.byName.filter { contains($0.value) }.mapValues { _ in .bool(true) } }
}
