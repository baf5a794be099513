import Linux
import Nigh
import Presence

/// What clients borrow of the radio, and how the user takes it back.
extension Node {
    /// Not clients' names, which start with a colon.
    private static let (channelHold, beaconHold) = ("channel", "beacon")

    var presentBeacons: [Beacon] {
        let now = Clocks.uptime
        return detector.engine.beacons.present.map { Beacon($0, at: now) }.sorted { $0.distance < $1.distance }
    }

    /// It outlasts a pause, and has no effect during one.
    func holdDetecting(for client: String) {
        leases.holdDetecting(for: client)
        reconcile()
    }

    func transmit(_ request: BeaconSender.Request?, for client: String) throws(NighError) {
        if request != nil { try requireLeaveToBeSeen() }
        try beacons.set(request, for: client)
        reconcile()
    }

    func acceptChannels(topic: String?, for client: String) throws(NighError) {
        if topic != nil { try requireLeaveToBeSeen() }
        channels.accept(topic: topic, for: client)
    }

    func openChannel(
        to target: ChannelTarget, topic: String, for client: String, timeout: Seconds,
        done: @escaping Channels.Completion
    ) throws(NighError) {
        try requireLeaveToBeSeen()
        try channels.open(to: target, topic: topic, for: client, timeout: timeout, done: done)
    }

    /// Call `reconcile` after it.
    func endLease(of client: String) {
        leases.forget(client)
        try? beacons.set(nil, for: client)
        channels.forget(client)
    }

    /// The user's word wins over every program's.
    func endLeases(thatSend: Bool, thatListen: Bool, because reason: String) {
        let senders = thatSend ? beacons.clients + channels.clients : []
        for client in Set(senders + (thatListen ? leases.listeningClients : [])) {
            onLeaseEnd(client, reason)
            endLease(of: client)
        }
    }

    func applyLeases(to switches: inout Switches) {
        switches.isDetectingHeld = !leases.listeningClients.isEmpty
        switches.hold(channels.awaitedTopic == nil ? nil : .everyone, for: Self.channelHold)
        switches.hold(beacons.needsAllAdvertising ? Visibility.none : nil, for: Self.beaconHold)
    }

    private func requireLeaveToBeSeen() throws(NighError) {
        try checkAgainstCap(.everyone)

        if switches.isPaused { throw NighError(.notListening, status.reason) }
    }
}
