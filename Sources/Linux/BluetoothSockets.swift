import Glibc

/// The kernel's Bluetooth sockets. None of this needs a capability. Addresses are in wire order, low byte first.
public enum BluetoothSockets {
    public enum Bearer: String, Sendable {
        case classic, lowEnergy
        /// A headset call, or LE audio.
        case voice
    }

    public struct Link {
        public let address: [UInt8]
        public let bearer: Bearer
        public let isOutbound: Bool

        public init(address: [UInt8], bearer: Bearer, isOutbound: Bool) {
            (self.address, self.bearer, self.isOutbound) = (address, bearer, isOutbound)
        }
    }

    private static let l2cap: Int32 = 0
    private static let hci: Int32 = 1

    /// Starts an LE connection on the ATT channel. The socket turns writable when the link is up.
    public static func connectATT(from local: [UInt8], to remote: [UInt8], isRandom: Bool) throws(SystemError)
        -> PacketSocket
    {
        let socket = try PacketSocket(family: AF_BLUETOOTH, protocol: l2cap)
        try socket.bind(to: attAddress(local, isRandom: false))
        try socket.connect(to: attAddress(remote, isRandom: isRandom))
        return socket
    }

    /// The management channel, which is read-only for the unprivileged.
    public static func openManagement() throws(SystemError) -> PacketSocket {
        let (noDevice, controlChannel): (UInt16, UInt16) = (0xFFFF, 3)
        let socket = try PacketSocket(family: AF_BLUETOOTH, protocol: hci, isRaw: true)
        try socket.bind(to: withUnsafeBytes(of: (sa_family_t(AF_BLUETOOTH), noDevice, controlChannel), Array.init))
        return socket
    }

    /// The adapter's open links. D-Bus tells neither a link's bearer nor who opened it.
    public static func links(ofAdapter index: UInt16) throws(SystemError) -> [Link] {
        let getConnectionList: UInt = 0x8004_48D4
        let (capacity, entrySize): (UInt16, Int) = (64, 16)
        let bearers: [UInt8: Bearer] = [0x00: .voice, 0x02: .voice, 0x80: .lowEnergy, 0x82: .voice]
        let control = try check(
            socket(AF_BLUETOOTH, Int32(SOCK_RAW.rawValue | SOCK_CLOEXEC.rawValue), hci), "list Bluetooth links")
        defer { close(control) }
        var list = withUnsafeBytes(of: (index, capacity), Array.init)
        list += repeatElement(0, count: Int(capacity) * entrySize)
        try check(ioctl(control, getConnectionList, &list), "list Bluetooth links")
        let count = list.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 2, as: UInt16.self) }
        return (0..<Int(count)).map { number in
            let entry = Array(list.dropFirst(4 + number * entrySize).prefix(entrySize))
            return Link(address: Array(entry[2..<8]), bearer: bearers[entry[8]] ?? .classic, isOutbound: entry[9] != 0)
        }
    }

    /// A `sockaddr_l2`: family, PSM, address, channel, address type and padding.
    private static func attAddress(_ address: [UInt8], isRandom: Bool) -> [UInt8] {
        withUnsafeBytes(of: sa_family_t(AF_BLUETOOTH), Array.init) + [0, 0] + address + [4, 0, isRandom ? 2 : 1, 0]
    }
}
