import BlueZ
import Linux
import Presence
import Systemd

/// The far side of `StandInKernel`: it joins each ATT socket to a gadget, and lists bluetoothd's links.
final class FakeKernel {
    private struct Link {
        let watch: Watch
        let socket: PacketSocket
        var isDialled = false
        /// Nil if nothing will ever answer.
        var server: ATTServer?
    }

    /// By address: what makes a link to another stand-in.
    var neighbours: [[UInt8]: (_ onNotification: @escaping () -> Void) -> LaptopPeripheral?] = [:]
    private(set) var mostLinksAtOnce = 0
    private(set) var dialled: [[UInt8]] = []

    private let paths: StandInKernel
    private let air: Air
    private let address: Address
    private let loop: EventLoop
    private let listener: PacketSocket
    private var watch: Watch?
    private var sockets: [Int32: Link] = [:]
    private var isOutbound: [Address: Bool] = [:]

    init(folder: String, air: Air, address: Address, on loop: EventLoop) throws(SystemError) {
        self.address = address
        (paths, self.air, self.loop) = (StandInKernel(folder: folder), air, loop)
        listener = try PacketSocket.listen(atPath: paths.socketPath)
        watch = try Watch(listener.descriptor, for: .reading, on: loop) { [unowned self] in try? accept() }
    }

    var openLinks: Int { sockets.count }

    func dropLinks() { sockets = [:] }

    /// Nil ends the link.
    func setLink(to address: Address, isOutbound direction: Bool?) {
        isOutbound[address] = direction
        let lines = isOutbound.map { "\($0.text) lowEnergy \($1 ? "out" : "in")\n" }
        try? Files.replace(paths.linksPath, with: lines.joined())
    }

    private func accept() throws(SystemError) {
        let socket = try listener.accept()
        let descriptor = socket.descriptor
        let watch = try Watch(descriptor, for: .reading, on: loop) { [unowned self] in
            do { try serve(descriptor) } catch { sockets[descriptor] = nil }
        }
        sockets[descriptor] = Link(watch: watch, socket: socket)
    }

    private func serve(_ descriptor: Int32) throws {
        guard let link = sockets[descriptor], let packet = try link.socket.receive() else { return }
        guard !link.isDialled else {
            mostLinksAtOnce = max(mostLinksAtOnce, sockets.values.count { !$0.socket.hasHungUp })
            return link.server?.receive(packet) ?? ()
        }
        sockets[descriptor]?.isDialled = true
        dialled.append(packet)
        guard let gadget = air.gadget(at: packet), gadget.metres != nil else { return }
        func serve(_ peripheral: any Peripheral) {
            sockets[descriptor]?.server = ATTServer(peripheral) { [weak socket = link.socket] in try? socket?.send($0) }
        }
        if let laptop = neighbours[packet]?({ [weak self, weak socket = link.socket] in
            if socket != nil { self?.sockets[descriptor]?.server?.notify() }
        }) {
            laptop.onLoss = { [unowned self] in sockets[descriptor] = nil }
            return serve(laptop)
        }
        switch gadget.acceptLink() {
        case .answers: serve(GadgetPeripheral(gadget, offering: gadget.characteristics, to: address))
        case .lacksService: serve(GadgetPeripheral(gadget, offering: [], to: address))
        case .aborts: sockets[descriptor] = nil
        case .staysSilent: break
        }
    }
}
