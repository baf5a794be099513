import Chat
import Identity
import Nigh
import Presence

/// A chat's host and guests, joined in memory, on a clock that the caller turns.
package final class Table {
    package final class Seat {
        package let id: String
        package fileprivate(set) var events: [ChatEvent] = []
        package fileprivate(set) var dismissal: Dismissal?
        package fileprivate(set) var filter: String?
        package fileprivate(set) var side: any RoomSide

        fileprivate var isInRange = true
        fileprivate var hasEnded = false

        fileprivate init(_ side: any RoomSide, id: String) { (self.side, self.id) = (side, id) }

        package var texts: [String] {
            events.compactMap { if case .message(let text, _, _) = $0 { text } else { nil } }
        }
    }

    package let host: Seat
    package private(set) var guests: [Seat] = []
    package private(set) var time: Seconds = 1000
    /// Every message that was sent, on either carrier.
    package private(set) var traffic: [[UInt8]] = []
    /// In place of the broker in memory.
    package var broker:
        (subscribe: (Seat, _ filter: String) -> Void, publish: (Seat, [UInt8], _ topic: String) -> Void)?
    /// Says whether a message is lost. A channel that loses one is closed.
    package var isLost: () -> Bool = { false }

    private let code: RoomCode
    private var channels: [UInt32: Seat] = [:]
    private var lastChannel: UInt32 = 0
    private var queue: [(Seat, RoomInput)] = []

    package init(broker: String? = nil) {
        let (node, key) = (NodeKey(), SeatKey())
        code = RoomCode(name: "Table", hostKey: key.publicBytes)
        let membership = Membership(of: node, seatKey: key.publicBytes, room: code.description, name: nil)!
        host = Seat(RoomHost(name: "Table", key: key, membership: membership, broker: broker), id: node.id.text)
    }

    /// It agrees to any broker.
    @discardableResult
    package func addGuest(_ node: NodeKey = NodeKey()) -> Seat {
        let key = SeatKey()
        let membership = Membership(of: node, seatKey: key.publicBytes, room: code.description, name: nil)!
        guests.append(Seat(RoomGuest(in: code, key: key, membership: membership), id: node.id.text))
        tell(guests[guests.count - 1], .range(.near))
        return guests[guests.count - 1]
    }

    /// Its link drops at once; it notices that the beacon is gone only when it is told the range.
    package func setInRange(_ isInRange: Bool, _ guest: Seat) {
        guest.isInRange = isInRange
        for (channel, seat) in channels where seat === guest && !isInRange { close(channel) }
    }

    package func say(_ text: String, from seat: Seat) { tell(seat, .say(text, time: time)) }

    package func advance(by duration: Seconds) {
        for _ in 0..<Int(duration / 0.25) {
            time += 0.25
            for seat in [host] + guests { tell(seat, .tick) }
            for guest in guests where guest.isInRange && !guest.hasEnded && guest.side.awaitedTopic != nil {
                if !channels.values.contains(where: { $0 === guest }) { open(to: guest) }
            }
        }
    }

    package func tell(_ seat: Seat, _ input: RoomInput) {
        queue.append((seat, input))
        guard queue.count == 1 else { return }
        var next = 0
        while next < queue.count {
            let (seat, input) = queue[next]
            for effect in seat.hasEnded ? [] : seat.side.handle(input, at: time) { carryOut(effect, of: seat) }
            next += 1
        }
        queue = []
    }

    private func open(to guest: Seat) {
        lastChannel += 1
        channels[lastChannel] = guest
        tell(guest, .opened(Channel(number: lastChannel, claim: Claim(id: PeerID(host.id)!))))
        tell(host, .opened(Channel(number: lastChannel, claim: Claim(id: PeerID(guest.id)!))))
    }

    private func close(_ channel: UInt32) {
        guard let guest = channels.removeValue(forKey: channel) else { return }
        for seat in [host, guest] { tell(seat, .closed(channel: channel)) }
    }

    private func carryOut(_ effect: RoomEffect, of seat: Seat) {
        switch effect {
        case .send(let message, let channel):
            traffic.append(message)
            guard let guest = channels[channel], !isLost() else { return close(channel) }
            tell(seat === host ? guest : host, .received(message, .channel(channel)))
        case .close(let channel): close(channel)
        case .subscribe(let filter):
            seat.filter = filter
            broker?.subscribe(seat, filter) ?? tell(seat, .broker(isUp: true))
        case .publish(let message, let topic):
            if let broker { return broker.publish(seat, message, topic) }
            traffic.append(message)
            guard let reader = seat === host ? guests.first(where: { $0.filter == topic }) : host, !isLost() else {
                return
            }
            tell(reader, .received(message, Route(topic: topic)))
        case .show(let event):
            seat.events.append(event)
            if case .brokerOffered = event { tell(seat, .allowBroker) }
        case .end(let dismissal): (seat.dismissal, seat.hasEnded) = (dismissal, true)
        }
    }
}
