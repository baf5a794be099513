public struct UUID128: Hashable, Sendable {
    /// In written order.
    public let bytes: [UInt8]

    public init?(bytes: some Collection<UInt8>) {
        guard bytes.count == 16 else { return nil }
        self.bytes = Array(bytes)
    }

    /// From the 36-character form, in either case.
    public init?(_ text: String) {
        let bytes = text.utf8
        guard bytes.count == 36, [8, 13, 18, 23].allSatisfy({ bytes.dropFirst($0).first == UInt8(ascii: "-") }) else {
            return nil
        }
        self.init(digits: bytes.filter { $0 != UInt8(ascii: "-") })
    }

    init?(digits text: some Collection<UInt8>) {
        let digits = text.compactMap { byte -> UInt8? in
            (0x30...0x39).contains(byte)
                ? byte - 0x30 : (0x61...0x66).contains(byte | 0x20) ? (byte | 0x20) - 0x57 : nil
        }
        guard digits.count == 32, text.count == 32 else { return nil }
        self.init(bytes: stride(from: 0, to: 32, by: 2).map { digits[$0] << 4 | digits[$0 + 1] })
    }

    /// Upper-case.
    public var text: String {
        let digits = Array("0123456789ABCDEF".utf8)
        var text: [UInt8] = []
        text.reserveCapacity(36)
        for (index, byte) in bytes.enumerated() {
            if index == 4 || index == 6 || index == 8 || index == 10 { text.append(UInt8(ascii: "-")) }
            text.append(digits[Int(byte >> 4)])
            text.append(digits[Int(byte & 0xF)])
        }
        return String(decoding: text, as: UTF8.self)
    }
}

/// The scheme's GATT service and what is in it.
public enum Scheme {
    /// The general UUID.
    public static let service = UUID128("8C422626-0C6E-4B86-8EC7-9147B233D97E")!
    public static let idCharacteristic = UUID128("A05F9DF4-9D54-4600-9224-983B75B9D154")!
    public static let challengeCharacteristic = UUID128("A05F9DF5-9D54-4600-9224-983B75B9D154")!
    public static let proofCharacteristic = UUID128("A05F9DF6-9D54-4600-9224-983B75B9D154")!
    public static let meetingCharacteristic = UUID128("A05F9DF7-9D54-4600-9224-983B75B9D154")!
    public static let channelCharacteristic = UUID128("A05F9DF8-9D54-4600-9224-983B75B9D154")!
    /// The company ID that the Bluetooth SIG leaves unassigned.
    public static let company: UInt16 = 0xFFFF
    /// Often enough for several readings in the shortest scan burst.
    public static let advertisingInterval: Seconds = 0.2
}
