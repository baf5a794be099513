/// The six bytes that mark a connectable advert as a Nigh node's.
public struct Tag: Equatable, Sendable {
    public struct Flags: OptionSet, Sendable {
        public static let provesID = Flags(rawValue: 1)
        /// It is detecting, so it will connect to nodes that it does not know.
        public static let dials = Flags(rawValue: 2)
        public static let sendsFrame = Flags(rawValue: 4)
        /// Its user is adding a friend face to face.
        public static let meets = Flags(rawValue: 8)

        public let rawValue: UInt8
        public init(rawValue: UInt8) { self.rawValue = rawValue & 0xF }
    }

    public let flags: Flags
    public let powerAtOneMetre: Int?
    public let idHash: UInt32

    private static let marker: UInt8 = 0x4E
    private static let version: UInt8 = 0x10
    private static let unknownPower = 127

    public init(id: PeerID, name: String? = nil, flags: Flags, powerAtOneMetre: Int? = nil) {
        self.flags = flags
        self.powerAtOneMetre = powerAtOneMetre
        idHash = id.shortHash(name: name)
    }

    public init?(payload: [UInt8]) {
        guard payload.count == 6, payload[0] == Self.marker, payload[1] & 0xF0 == Self.version else { return nil }
        flags = Flags(rawValue: payload[1])
        powerAtOneMetre = Int(powerAtOneMetre: payload[2])
        idHash = UInt32(bigEndian: payload[3...])
    }

    public var payload: [UInt8] {
        [Self.marker, Self.version | flags.rawValue, UInt8(truncatingIfNeeded: powerAtOneMetre ?? Self.unknownPower)]
            + idHash.bigEndianBytes(3)
    }

    func showsSameID(as hash: UInt32?) -> Bool { hash.map { $0 >> 8 } == idHash >> 8 }

    func dialsToMeet(_ other: Tag) -> Bool {
        flags.contains(.meets) && other.flags.contains(.meets) && idHash < other.idHash
    }

    /// Whether this node, rather than `other`, opens their one link: the one that cannot list the other without it,
    /// else the lower hash.
    func dialsFirst(_ other: Tag) -> Bool {
        guard other.flags.contains(.dials) else { return true }
        guard flags.contains(.sendsFrame) == other.flags.contains(.sendsFrame) else {
            return flags.contains(.sendsFrame)
        }
        return idHash < other.idHash
    }
}

extension Int {
    /// What a real radio can be heard at from a metre away, in dBm.
    public static let plausiblePowerAtOneMetre = -100 ... -20

    init?(powerAtOneMetre byte: UInt8) {
        self.init(Int8(bitPattern: byte))
        guard Self.plausiblePowerAtOneMetre.contains(self) else { return nil }
    }
}
