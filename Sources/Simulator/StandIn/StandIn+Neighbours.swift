import Presence

/// Stand-ins on one event loop can hear and dial each other.
extension StandIn {
    /// Nil takes them out of each other's range.
    package func setDistance(to other: StandIn, metres: Double?) {
        gadget(for: other).metres = metres
        other.gadget(for: self).metres = metres
    }

    /// The other laptop, as this one hears it.
    func gadget(for other: StandIn) -> Gadget {
        if let known = air.gadget(at: other.address.wireBytes) { return known }
        let gadget = air.add(.laptop, metres: nil)
        gadget.address = other.address
        gadget.relayedAdverts = { [weak other] in
            other?.adapter.flatMap { $0.isPowered ? $0.registrar.onAir : nil } ?? []
        }
        kernel.neighbours[other.address.wireBytes] = { [weak other, unowned self] onNotification in
            other.map { LaptopPeripheral($0, dialledBy: $0.gadget(for: self), onNotification: onNotification) }
        }
        return gadget
    }
}
