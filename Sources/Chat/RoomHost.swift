import FoundationEssentials
import Identity
import JSON
import Nigh
import Presence

/// The host of a room: lets guests in over the radio, puts what is said in order, and passes it to each.
package struct RoomHost: RoomSide {
    private struct Guest {
        var line: Line
        let seat: Int
        let welcome: HostMessage
        var delivery: Delivery
        var lastSent: Seconds
        var isLinked = true
    }

    /// One of the daemon's channels is kept for telling the next guest that the room is full.
    package static let radioCapacity = Limits.channels - 1
    static let brokerCapacity = 200
    /// Posts are taken only while the slowest guest is less than this far behind.
    private static let backlogLimit = 1_000

    package let awaitedTopic: String? = nil

    private let key: SeatKey
    private let code: RoomCode
    private let offer: (name: String, broker: String?, topic: String)
    private var transcript: Transcript
    private var greeted: [UInt32: (peerID: String, nonce: [UInt8], end: Seconds)] = [:]
    private var offered: [Route: (line: Line, end: Seconds)] = [:]
    private var guests: [String: Guest] = [:]
    private var removed: Set<String> = []
    /// The entries that some guest may still lack.
    private var log: (first: Int, entries: [Entry]) = (0, [])
    private var counter = 0
    private var isBrokerUp = false
    private var effects: [RoomEffect] = []

    package init(name: String, key: SeatKey, membership: Membership, broker: String?) {
        (self.key, code, transcript) = (
            key, RoomCode(name: name, hostKey: key.publicBytes), Transcript(host: membership)
        )
        offer = (name, broker, [UInt8].secureRandom(count: 16).base64(.url))
        effects = [.show(.entered(room: name, members: transcript.members))]
        if broker != nil { effects.append(.subscribe(filter: Line.hostFilter(for: offer.topic))) }
    }

    package var canTakeMore: Bool { log.entries.count < 64 }
    package var isSettled: Bool { log.entries.isEmpty }

    private var end: Int { log.first + log.entries.count }

    package mutating func handle(_ input: RoomInput, at time: Seconds) -> [RoomEffect] {
        switch input {
        case .opened(let channel):
            let nonce = Handshake.makeNonce()
            greeted[channel.number] = (channel.peerID, nonce, time + RoomTimes.silence)
            effects.append(
                .send(
                    Greeting(membership: Data(transcript.host.bytes), nonce: Data(nonce)).json,
                    onChannel: channel.number))
        case .received(let message, let route): receive(message, by: route, at: time)
        case .closed(let channel):
            (greeted[channel], offered[.channel(channel)]) = (nil, nil)
            if let id = guest(on: .channel(channel)) { guests[id]?.isLinked = false }
        case .broker(let isUp): isBrokerUp = isUp
        case .say(let text, let wallTime):
            counter += 1
            if let refusal = ChatEvent.refusal(of: text) { effects.append(.show(refusal)) }
            append(
                .said(
                    by: transcript.host.id.text, post: transcript.post(text, counter: counter, time: wallTime, by: key))
            )
        case .remove(let id):
            removed.insert(id)
            unseat(id, because: .removed, telling: .removed)
        case .leave:
            for id in guests.keys { send(.dismissal(why: .closed), to: id, at: time) }
            let reached = guests.values.map { $0.isLinked ? $0.delivery.sent : $0.delivery.acknowledged }.min() ?? end
            for case .said(transcript.host.id.text, let post) in log.entries.dropFirst(reached - log.first) {
                effects.append(.show(.undelivered(post.text, reason: "Not delivered to all before the room closed")))
            }
            return effects + [.end(nil)]
        case .tick: expire(at: time)
        case .range, .allowBroker: break
        }
        deliver(at: time)
        return exchange(&effects, with: [])
    }

    // MARK: Letting in

    private mutating func admit(_ greeting: [UInt8], on channel: UInt32, at time: Seconds) {
        guard let (peerID, nonce, _) = greeted.removeValue(forKey: channel), peerID != transcript.host.id.text,
            var line = Line(own: key, nonce: nonce, greeted: greeting, by: peerID, on: channel, in: code, isHost: true)
        else { return effects.append(.close(channel: channel)) }
        offered = offered.filter { $0.value.line.other.id.text != peerID }
        let others = Set(guests.keys + offered.values.map(\.line.other.id.text)).subtracting([peerID])
        let isFull = others.count >= (offer.broker == nil ? Self.radioCapacity : Self.brokerCapacity)
        guard !isFull, !removed.contains(peerID) else {
            effects +=
                [line.send(HostMessage.dismissal(why: removed.contains(peerID) ? .removed : .full))] + line.hangUp
            return
        }
        effects.append(line.send(HostMessage.offer(name: offer.name, broker: offer.broker, topic: offer.topic)))
        if offer.broker != nil { effects += line.moveToBroker(under: offer.topic) }
        offered[line.route] = (line, time + (line.isOnBroker ? RoomTimes.offer : RoomTimes.silence))
    }

    /// A guest whose link merely dropped keeps its seat, and misses nothing.
    private mutating func seat(_ line: Line, saying message: GuestMessage, at time: Seconds) {
        let id = line.other.id.text
        if var guest = guests[id], guest.line.other == line.other, guest.seat == message.seat {
            effects += guest.line.hangUp
            (guest.line, guest.isLinked) = (line, true)
            guest.delivery.rewind()
            guests[id] = guest
            return
        }
        unseat(id, because: .lost)
        append(.joined(membership: Data(line.other.bytes), range: message.range))
        guests[id] = Guest(
            line: line, seat: end, welcome: .welcome(seat: end, members: transcript.guests),
            delivery: Delivery(from: end, at: time), lastSent: time)
    }

    private mutating func unseat(_ id: String, because departure: Departure, telling dismissal: Dismissal? = nil) {
        guard var guest = guests.removeValue(forKey: id) else { return }
        effects += (dismissal.map { [guest.line.send(HostMessage.dismissal(why: $0))] } ?? []) + guest.line.hangUp
        let missed = log.entries.dropFirst(guest.delivery.acknowledged - log.first).count { $0.post != nil }
        append(.left(id: id, why: departure, missed: departure == .removed ? 0 : missed))
    }

    private mutating func expire(at time: Seconds) {
        for (channel, greeting) in greeted where greeting.end <= time {
            greeted[channel] = nil
            effects.append(.close(channel: channel))
        }
        for (route, offer) in offered where offer.end <= time {
            offered[route] = nil
            effects += offer.line.hangUp
        }
        for (id, guest) in guests {
            // Silence is nobody's fault while our own broker is away.
            if guest.line.isOnBroker && !isBrokerUp {
                guests[id]?.delivery.excuse(at: time)
            } else if guest.delivery.hasFailed(at: time) {
                unseat(id, because: .lost)
            } else if guest.isLinked && time - guest.lastSent >= RoomTimes.heartbeat {
                send(.entries(first: guest.delivery.sent, list: []), to: id, at: time)
            }
        }
    }

    // MARK: Talking

    private func guest(on route: Route) -> String? { guests.first { $0.value.line.route == route }?.key }

    private mutating func receive(_ packet: [UInt8], by route: Route, at time: Seconds) {
        if case .channel(let channel) = route, greeted[channel] != nil { return admit(packet, on: channel, at: time) }
        if let id = guest(on: route) {
            if let message: GuestMessage = guests[id]?.line.open(packet) { take(message, from: id, at: time) }
        } else if var line = offered[route]?.line, let message: GuestMessage = line.open(packet) {
            offered[route] = nil
            guard message.departure == nil, !removed.contains(line.other.id.text) else {
                effects += line.hangUp
                return
            }
            seat(line, saying: message, at: time)
            take(message, from: line.other.id.text, at: time)
            // The guest knows by this that its new link works.
            if let guest = guests[line.other.id.text], guest.seat == message.seat {
                send(.entries(first: guest.delivery.sent, list: []), to: line.other.id.text, at: time)
            }
        }
    }

    private mutating func take(_ message: GuestMessage, from id: String, at time: Seconds) {
        guard let guest = guests[id] else { return }
        if message.seat == guest.seat {
            let end = end
            guests[id]?.delivery.acknowledge(message.next, of: end, mayHaveLostSome: guest.line.isOnBroker, at: time)
            for post in message.posts where log.entries.count < Self.backlogLimit { append(.said(by: id, post: post)) }
        } else if message.departure == nil {
            send(guest.welcome, to: id, at: time)
            guests[id]?.delivery.rewind()
        }
        if let departure = message.departure {
            unseat(id, because: departure == .removed ? .quit : departure)
        } else if log.entries.count < Self.backlogLimit {
            append(.moved(id: id, range: message.range))
        }
    }

    private mutating func append(_ entry: Entry) {
        guard let event = transcript.apply(entry) else { return }
        log.entries.append(entry)
        effects.append(.show(event))
    }

    private mutating func deliver(at time: Seconds) {
        // Guests who keep up all get the same message.
        var encoded: [Int: (json: [UInt8], count: Int)] = [:]
        for (id, var guest) in guests where guest.isLinked && guest.delivery.sent < end && guest.delivery.canSend {
            while guest.delivery.canSend, case let first = guest.delivery.sent, first < end {
                if encoded[first] == nil {
                    let list = log.entries.dropFirst(first - log.first).batch { $0.post?.text }
                    encoded[first] = (HostMessage.entries(first: first, list: list).json, list.count)
                }
                effects.append(guest.line.send(json: encoded[first]?.json ?? []))
                guest.delivery.noteSent(encoded[first]?.count ?? 0, at: time)
            }
            guest.lastSent = time
            guests[id] = guest
        }
        let needed = guests.values.map(\.delivery.acknowledged).min() ?? end
        log.entries.removeFirst(needed - log.first)
        log.first = needed
    }

    private mutating func send(_ message: HostMessage, to id: String, at time: Seconds) {
        if let effect = guests[id]?.line.send(message) { effects.append(effect) }
        guests[id]?.lastSent = time
    }
}
