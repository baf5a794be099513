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
    /// It waits for a channel on a topic with this hash, which takes the place of the power.
    public let topicHash: UInt8?
    public let idHash: UInt32

    private static let marker: UInt8 = 0x4E
    private static let (plainKind, waitingKind): (UInt8, UInt8) = (0x10, 0x20)
    private static let unknownPower = 127

    public init(id: PeerID, name: String? = nil, flags: Flags, powerAtOneMetre: Int? = nil, topic: String? = nil) {
        self.flags = flags
        self.powerAtOneMetre = topic == nil ? powerAtOneMetre : nil
        topicHash = topic.map(Self.hash)
        idHash = id.shortHash(name: name)
    }

    public init?(payload: [UInt8]) {
        guard payload.count == 6, payload[0] == Self.marker, case let kind = payload[1] & 0xF0,
            kind == Self.plainKind || kind == Self.waitingKind
        else { return nil }
        flags = Flags(rawValue: payload[1])
        powerAtOneMetre = kind == Self.plainKind ? Int(powerAtOneMetre: payload[2]) : nil
        topicHash = kind == Self.waitingKind ? payload[2] : nil
        idHash = UInt32(bigEndian: payload[3...])
    }

    public var payload: [UInt8] {
        let kind = topicHash == nil ? Self.plainKind : Self.waitingKind
        let detail = topicHash ?? UInt8(truncatingIfNeeded: powerAtOneMetre ?? Self.unknownPower)
        return [Self.marker, kind | flags.rawValue, detail] + idHash.bigEndianBytes(3)
    }

    static func hash(ofTopic topic: String) -> UInt8 { UInt8(topic.fnv1a >> 24) }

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
