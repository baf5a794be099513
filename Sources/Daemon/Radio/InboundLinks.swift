import BlueZ
import Linux
import Presence
import Systemd

/// A device that connects to us stops our advert. This brings the advert back, by the gentlest means that works.
final class InboundLinks {
    /// A controller with extended advertising can advertise beside the link, once a read has had its second. Others
    /// may refuse, so they wait out the 2 s for which an ordinary link lingers.
    private static let patience: (extended: Seconds, legacy: Seconds) = (1, 4)
    private static let idleTime: Seconds = 7
    private static let renewalSpacing: Seconds = 1.5

    var onEnd: (Address) -> Void = { _ in }
    /// However quiet, these are in use.
    var carryingChannels: [Address] = []

    private let radio: Radio
    private let advert: Registration
    private let renewal: Timer
    private var lastUse: [Address: Seconds] = [:]
    private var lastRenewal = -Seconds.infinity

    init(radio: Radio, advert: Registration) {
        (self.radio, self.advert) = (radio, advert)
        renewal = Timer(on: radio.loop)
        radio.bluetoothd.onLinkChange = { [unowned self] in linkChanged($0) }
    }

    func noteUse(by address: Address) {
        if lastUse[address] != nil { lastUse[address] = Clocks.uptime }
    }

    /// If the controller will not advertise beside its links, drops those that are plainly nobody's.
    func review() {
        guard let adapter = radio.adapter else {
            lastUse = [:]
            return
        }
        // A user who is pairing has the adapter discoverable, and another program's advert may have drawn the link.
        guard advert.failure != nil, !adapter.isDiscoverable, adapter.advertCount <= radio.bluetoothd.ownAdvertCount
        else {
            return
        }
        for (address, time) in lastUse where Clocks.uptime - time >= Self.idleTime && isInboundOnly(address) {
            guard !carryingChannels.contains(address), let path = radio.bluetoothd.path(of: address, on: adapter),
                radio.bluetoothd.devices[path]?.isUsersOwn == false
            else { continue }
            lastUse[address] = Clocks.uptime
            radio.bluetoothd.disconnect(path)
        }
    }

    private func linkChanged(_ device: Device) {
        guard device.adapter == radio.adapter?.path else { return }
        if !device.isConnected { onEnd(device.address) }
        // A link that is already gone may have been an inbound one too.
        if device.isConnected && links(to: device.address).allSatisfy(\.isInboundLowEnergy) {
            lastUse[device.address] = Clocks.uptime
            let isExtended = radio.adapter?.sendsAdvertsSideBySide == true
            if !renewal.isPending { renew(after: isExtended ? Self.patience.extended : Self.patience.legacy) }
        } else if !device.isConnected && lastUse.removeValue(forKey: device.address) != nil {
            // The kernel should restart the advert by itself, but is known not always to.
            renew(after: 0.2)
        }
    }

    private func renew(after delay: Seconds) {
        renewal.schedule(at: max(Clocks.uptime + delay, lastRenewal + Self.renewalSpacing)) { [unowned self] in
            lastRenewal = Clocks.uptime
            advert.renew()
        }
    }

    /// `Disconnect` ends both bearers, so a device with any other link is left alone.
    private func isInboundOnly(_ address: Address) -> Bool {
        links(to: address).map(\.isInboundLowEnergy) == [true]
    }

    private func links(to address: Address) -> [BluetoothSockets.Link] {
        radio.adapter.map(radio.kernel.links)?.filter { $0.address == address.wireBytes } ?? []
    }
}

extension BluetoothSockets.Link {
    fileprivate var isInboundLowEnergy: Bool { bearer == .lowEnergy && !isOutbound }
}
