import Presence
import Systemd

/// Another stand-in at the far end of a link: requests go through its bluetoothd to its nighd, at the lab's pace.
final class LaptopPeripheral: Peripheral {
    let mtu = 517
    var onLoss: () -> Void = {}

    private static let (connectTime, roundTrip, supervisionTime): (Seconds, Seconds, Seconds) = (0.3, 0.1, 0.5)

    private weak var adapter: FakeAdapter?
    private weak var device: FakeDevice?
    private let central: Gadget
    private let (pace, supervision): (Timer, Timer)
    private var isConnected = false

    /// `central` is the dialler, as the laptop hears it.
    init(_ laptop: StandIn, dialledBy central: Gadget, onNotification: @escaping () -> Void) {
        (adapter, self.central) = (laptop.adapter, central)
        (pace, supervision) = (Timer(on: laptop.loop), Timer(on: laptop.loop))
        adapter?.registrar.subscribers[central.address] = onNotification
    }

    deinit { if adapter != nil { device?.disconnect() } }

    var characteristics: [UUID128] {
        adapter?.registrar.characteristics.compactMap { $0.properties["UUID"]?.string.flatMap(UUID128.init) } ?? []
    }

    func read(_ characteristic: UUID128, then done: @escaping ([UInt8]?) -> Void) {
        if let device { adapter?.registrar.request(characteristic, by: device) { done(try? $0.get().first?.bytes) } }
    }

    func write(_ value: [UInt8], to characteristic: UUID128, then done: @escaping (Bool) -> Void) {
        if let device {
            adapter?.registrar.request(characteristic, by: device, writing: value) { done((try? $0.get()) != nil) }
        }
    }

    /// The link comes up only while the laptop advertises.
    func afterRoundTrip(_ answer: @escaping () -> Void) {
        pace.schedule(after: isConnected ? Self.roundTrip : Self.connectTime) { [unowned self] in
            guard !isConnected else { return answer() }
            if adapter?.registrar.invitation != nil && central.metres != nil {
                (device, isConnected) = (adapter?.device(for: central), true)
                device?.connect(isOutbound: false)
                supervise()
            }
            afterRoundTrip(answer)
        }
    }

    private func supervise() {
        supervision.schedule(after: Self.supervisionTime) { [unowned self] in
            adapter?.isPowered == true && device?.isConnected == true && central.metres != nil ? supervise() : onLoss()
        }
    }
}
