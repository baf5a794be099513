/// One parser of ours, with inputs that it accepts.
public enum FuzzTarget: String, CaseIterable, Sendable {
    case adverts, att, gatt, bus, state, roster

    public var seeds: [[UInt8]] {
        switch self {
        case .adverts: AdvertFuzzing.seeds
        case .att: ATTFuzzing.seeds
        case .gatt: GATTFuzzing.seeds
        case .bus: BusFuzzing.seeds
        case .state: StateFuzzing.seeds
        case .roster: RosterFuzzing.seeds
        }
    }

    /// Returns whether the input was accepted, and traps if a rule is broken.
    public func run(_ input: [UInt8]) -> Bool {
        switch self {
        case .adverts: AdvertFuzzing.run(input)
        case .att: ATTFuzzing.run(input)
        case .gatt: GATTFuzzing.run(input)
        case .bus: BusFuzzing.run(input)
        case .state: StateFuzzing.run(input)
        case .roster: RosterFuzzing.run(input)
        }
    }
}

extension [UInt8] {
    /// An input is a series of records, each after a length byte.
    init(records: [UInt8]...) { self = records.flatMap { [UInt8($0.count)] + $0 } }

    var records: [[UInt8]] {
        var (rest, records) = (self[...], [[UInt8]]())
        while let length = rest.popFirst().map(Int.init) {
            records.append(Array(rest.prefix(length)))
            rest = rest.dropFirst(length)
        }
        return records
    }
}
