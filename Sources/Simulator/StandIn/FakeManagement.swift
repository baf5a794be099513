import BlueZ
import Linux
import Presence
import Systemd

/// The kernel's management channel, as far as it tells whether the adapter is connectable.
package final class FakeManagement {
    package var isConnectable = false { didSet { send(event: 0x0006, settings) } }

    private let listener: PacketSocket
    private var watches: [Watch] = []
    private var client: (socket: PacketSocket, index: [UInt8])?

    init(folder: String, on loop: EventLoop) throws(SystemError) {
        listener = try PacketSocket.listen(atPath: StandInKernel(folder: folder).managementPath)
        let watch = try Watch(listener.descriptor, for: .reading, on: loop) { [unowned self] in
            guard let socket = try? listener.accept(),
                let watch = try? Watch(
                    socket.descriptor, for: .reading, on: loop, onReady: { [unowned self] in answer(socket) })
            else { return }
            watches = [watches[0], watch]
        }
        watches = [watch]
    }

    private var settings: [UInt8] { [isConnectable ? 0x03 : 0x01, 0, 0, 0] }

    /// The only command that it knows is Read Info.
    private func answer(_ socket: PacketSocket) {
        guard let command = try? socket.receive() else {
            watches = [watches[0]]
            return
        }
        client = (socket, Array(command[2..<4]))
        send(event: 0x0001, command[..<2] + repeatElement(0, count: 14) + settings)
    }

    private func send(event: Int, _ parameters: [UInt8]) {
        guard let client else { return }
        try? client.socket.send(event.littleEndian16 + client.index + parameters.count.littleEndian16 + parameters)
    }
}
