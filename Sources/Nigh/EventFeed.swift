import DBus
import Systemd

/// Turns a subscription into events that start with a snapshot.
final class EventFeed {
    /// A restarted daemon has this long to hear a peer again before it counts as gone: as long as a departure takes.
    private static let confirmationTime = 30.0

    private unowned let attachment: Attachment
    private let emit: (Event) -> Void
    private let confirmation: Timer
    private var splicer = EventSplicer()
    private var awaitsSnapshot = true

    /// The attachment keeps the feed alive.
    @discardableResult
    init(following attachment: Attachment, emit: @escaping (Event) -> Void) {
        self.attachment = attachment
        self.emit = emit
        confirmation = Timer(on: attachment.connection.loop)
        attachment.onAttach = takeSnapshot
        attachment.onSignal = receive
        attachment.onDetach = { [self] in
            awaitsSnapshot = true
            publish(splicer.daemonVanished())
        }
    }

    private func takeSnapshot() {
        awaitsSnapshot = true
        attachment.fetchStatus { [unowned self] in publish(splicer.pass(Event(.state($0)))) }
        attachment.call(BusAPI.interface, BusAPI.getPlaces.name) { [unowned self] in
            publish(splicer.snapshot([Place](reply: $0)))
        }
        attachment.call(BusAPI.interface, BusAPI.getPeers.name) { [unowned self] reply in
            awaitsSnapshot = false
            publish(splicer.snapshot([Peer](reply: reply)))
        }
    }

    private func receive(_ member: String, _ argument: Value?) {
        guard member != BusAPI.signalsMissed.name else { return takeSnapshot() }
        // News of a peer that comes before the snapshot is already in it.
        guard !awaitsSnapshot || [BusAPI.stateChanged.name, BusAPI.placeChanged.name].contains(member),
            let event = argument?.properties.flatMap(Event.init)
        else { return }
        publish(splicer.pass(event))
    }

    private func publish(_ events: [Event]) {
        events.forEach(emit)
        guard splicer.isConfirming else { return confirmation.cancel() }
        guard !confirmation.isPending else { return }
        confirmation.schedule(after: Self.confirmationTime) { [unowned self] in publish(splicer.giveUpOnUnconfirmed()) }
    }
}

extension [Peer] {
    /// From the reply to `GetPeers`.
    init(reply: [Value]) { self = reply[at: 1]?.list.compactMap(Peer.init) ?? [] }
}
