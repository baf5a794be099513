/// One advertising report.
public struct Advert: Sendable {
    public var address: Address
    public var rssi: Int
    public var txPower: Int?
    public var services: [UUID128]
    public var manufacturerData: [UInt16: [UInt8]]

    /// Controllers report 127 when they have no measurement.
    public static let validRSSI = -127...20

    public init(
        address: Address, rssi: Int, txPower: Int? = nil, services: [UUID128] = [],
        manufacturerData: [UInt16: [UInt8]] = [:]
    ) {
        self.address = address
        self.rssi = rssi
        self.txPower = txPower
        self.services = services
        self.manufacturerData = manufacturerData
    }

    public var tag: Tag? { manufacturerData[Scheme.company].flatMap(Tag.init) }
    public var frame: IdentityFrame? { manufacturerData[Scheme.company].flatMap(IdentityFrame.init) }

    public var tokenPage: TokenPage? { manufacturerData[Scheme.company].flatMap(TokenPage.init) }

    /// Whether it could be an iPhone with the scheme's app in the background. One unrelated UUID in 128 looks the same.
    public var hasOverflowBit: Bool {
        guard let area = manufacturerData[OverflowArea.company]?.suffix(OverflowArea.size),
            area.count == OverflowArea.size, area.first == OverflowArea.type
        else { return false }
        return area[area.startIndex + OverflowArea.byte] & OverflowArea.mask != 0
    }
}

/// Where iOS puts a background app's service UUIDs: a type byte, then a bitmap in which ours is bit 97.
public enum OverflowArea {
    public static let company: UInt16 = BeaconFrame.appleCompany
    static let (size, type, byte, mask): (Int, UInt8, Int, UInt8) = (17, 0x01, 1 + 97 / 8, 1 << (97 % 8))

    /// What such a phone sends.
    public static var payload: [UInt8] { [type] + (1..<size).map { $0 == byte ? mask : 0 } }
}
