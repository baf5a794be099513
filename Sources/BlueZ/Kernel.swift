import Linux
import Presence

/// What we need of Bluetooth that does not go through the bus.
public protocol Kernel {
    var mainConfPath: String { get }

    /// Fails as busy if bluetoothd already has an LE link to the device.
    func connectATT(to address: Address, on adapter: Adapter) throws(SystemError) -> PacketSocket
    func links(on adapter: Adapter) -> [BluetoothSockets.Link]
    func openManagement() throws(SystemError) -> PacketSocket
}

public struct LinuxKernel: Kernel {
    public let mainConfPath = MainConf.standardPath

    public init() {}

    public func connectATT(to address: Address, on adapter: Adapter) throws(SystemError) -> PacketSocket {
        try BluetoothSockets.connectATT(
            from: adapter.address?.wireBytes ?? [], to: address.wireBytes, isRandom: address.isRandom)
    }

    public func links(on adapter: Adapter) -> [BluetoothSockets.Link] {
        (try? BluetoothSockets.links(ofAdapter: adapter.index)) ?? []
    }

    public func openManagement() throws(SystemError) -> PacketSocket { try BluetoothSockets.openManagement() }
}

/// Reaches a simulator through a folder: the socket `att`, whose first packet is the address to dial, the socket
/// `management`, and the file `links`, with a line "ADDRESS BEARER in|out" for each link that bluetoothd has.
public struct StandInKernel: Kernel {
    public let socketPath: String
    public let managementPath: String
    public let linksPath: String
    public let mainConfPath: String

    public init(folder: String) {
        (socketPath, linksPath, mainConfPath) = (folder + "/att", folder + "/links", folder + "/main.conf")
        managementPath = folder + "/management"
    }

    public func openManagement() throws(SystemError) -> PacketSocket {
        try PacketSocket.connect(toPath: managementPath)
    }

    public func connectATT(to address: Address, on adapter: Adapter) throws(SystemError) -> PacketSocket {
        guard !links(on: adapter).contains(where: { $0.bearer == .lowEnergy && $0.address == address.wireBytes }) else {
            throw .busy("connect")
        }
        let socket = try PacketSocket.connect(toPath: socketPath)
        try socket.send(address.wireBytes)
        return socket
    }

    public func links(on adapter: Adapter) -> [BluetoothSockets.Link] {
        ((try? Files.read(linksPath)) ?? "").split(separator: "\n").compactMap { line in
            let words = line.split(separator: " ")
            guard words.count == 3, let address = Address(words[0], isRandom: false),
                let bearer = BluetoothSockets.Bearer(rawValue: String(words[1]))
            else { return nil }
            return BluetoothSockets.Link(address: address.wireBytes, bearer: bearer, isOutbound: words[2] == "out")
        }
    }
}
