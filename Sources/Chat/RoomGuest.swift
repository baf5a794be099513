import FoundationEssentials
import Identity
import JSON
import Nigh
import Presence

/// A guest of a room: asks to be let in whenever the beacon is heard, and sees its own posts through.
package struct RoomGuest: RoomSide {
    private enum Connection {
        case none
        /// Greetings have been traded, but whoever sent the host's has not yet shown that it holds the key.
        case greeted(Line)
        case awaitingConsent(Line, broker: String)
        case open(Line)

        var line: Line? {
            switch self {
            case .none: nil
            case .greeted(let line), .awaitingConsent(let line, _), .open(let line): line
            }
        }
    }

    private struct Seat {
        let number: Int
        var next: Int
        var transcript: Transcript
        /// Ours, until the room has them.
        var posts: [Post] = []
        var sentCounter = 0
    }

    /// A broker may take this long to restart, and the host waits too.
    private static let brokerPatience: Seconds = 90
    private static let postLimit = 200

    private let key: SeatKey
    private let membership: Membership
    private let code: RoomCode
    private var host: Membership?
    private var roomName = ""
    private var allowedBroker: String?
    private var range = Proximity.unknown
    private var callers: [UInt32: (peerID: String, end: Seconds)] = [:]
    private var connection = Connection.none
    private var seat: Seat?
    private var counter = 0
    private var (lastHeard, lastSent, lastPosted): (Seconds, Seconds, Seconds) = (0, 0, 0)
    private var (isBrokerUp, owesWord) = (false, false)
    private var effects: [RoomEffect] = []

    package init(in code: RoomCode, key: SeatKey, membership: Membership) {
        (self.code, self.key, self.membership) = (code, key, membership)
    }

    package var awaitedTopic: String? { range == .unknown || connection.line?.isOnBroker == true ? nil : code.topic }
    package var canTakeMore: Bool { seat.map { $0.posts.count < 32 } ?? false }
    package var isSettled: Bool { seat?.posts.isEmpty ?? true }

    package mutating func handle(_ input: RoomInput, at time: Seconds) -> [RoomEffect] {
        switch input {
        // Anyone can repeat a greeting, so a caller that has proved nothing must not displace the host.
        case .opened(let channel) where !channel.isVerified && connection.line != nil:
            effects.append(.close(channel: channel.number))
        case .opened(let channel): callers[channel.number] = (channel.peerID, time + RoomTimes.heartbeat)
        case .received(let message, let route): receive(message, by: route, at: time)
        case .closed(let channel):
            callers[channel] = nil
            if connection.line?.route == .channel(channel) { connection = .none }
        case .broker(let isUp):
            if isUp && !isBrokerUp { (lastHeard, lastPosted) = (time, -.infinity) }
            isBrokerUp = isUp
            speak(at: time)
        case .range(let new):
            guard exchange(&range, with: new) != new else { break }
            range == .unknown ? depart(.outOfRange) : speak(at: time)
        case .say(let text, let wallTime): say(text, wallTime: wallTime, at: time)
        case .allowBroker: useBroker(at: time)
        case .leave:
            depart(.quit)
            effects.append(.end(nil))
        case .tick: tick(at: time)
        case .remove: break
        }
        return exchange(&effects, with: [])
    }

    private mutating func tick(at time: Seconds) {
        for (channel, caller) in callers where caller.end <= time {
            callers[channel] = nil
            effects.append(.close(channel: channel))
        }
        var patience = connection.line?.isOnBroker == true && !isBrokerUp ? Self.brokerPatience : RoomTimes.silence
        if case .awaitingConsent = connection { patience = .infinity }
        if time - lastHeard >= patience { depart(.lost) }
        if owesWord || time - lastSent >= (seat == nil ? 1 : RoomTimes.heartbeat) { speak(at: time) }
    }

    private mutating func say(_ text: String, wallTime: Seconds, at time: Seconds) {
        if let refusal = ChatEvent.refusal(of: text) { return effects.append(.show(refusal)) }
        guard let seat, seat.posts.count < Self.postLimit else {
            return effects.append(
                .show(
                    .undelivered(
                        text, reason: "Not sent, as \(seat == nil ? "you are not in the room" : "too many are waiting")"
                    )))
        }
        counter += 1
        self.seat?.posts.append(seat.transcript.post(text, counter: counter, time: wallTime, by: key))
        if seat.posts.isEmpty { speak(at: time) }
    }

    /// One batch of posts is under way at a time. It goes again until the room has it.
    private mutating func speak(departure: Departure? = nil, at time: Seconds) {
        guard case .open(var line) = connection, isBrokerUp || !line.isOnBroker else { return }
        var message = GuestMessage(seat: seat?.number, next: seat?.next ?? 0, range: range, departure: departure)
        if let seat, let first = seat.posts.first, departure == nil,
            first.counter > seat.sentCounter || time - lastPosted >= RoomTimes.heartbeat
        {
            message.posts = seat.posts.batch(text: \.text)
            self.seat?.sentCounter = message.posts.last?.counter ?? 0
            lastPosted = time
        }
        effects.append(line.send(message))
        (connection, lastSent, owesWord) = (.open(line), time, false)
    }

    private mutating func depart(_ departure: Departure) {
        speak(departure: departure, at: lastSent)
        effects += exchange(&connection, with: .none).line?.hangUp ?? []
        giveUpSeat(because: departure)
    }

    private mutating func giveUpSeat(because departure: Departure?) {
        guard let lost = seat.take() else { return }
        for post in lost.posts {
            let reason =
                post.counter > lost.sentCounter ? "Not sent, as you are out of the room" : "Not confirmed by the host"
            effects.append(.show(.undelivered(post.text, reason: reason)))
        }
        if let departure, departure != .quit { effects.append(.show(.away(departure))) }
    }

    private mutating func receive(_ packet: [UInt8], by route: Route, at time: Seconds) {
        if case .channel(let channel) = route, let caller = callers.removeValue(forKey: channel) {
            return greet(packet, from: caller.peerID, on: channel, at: time)
        }
        guard var line = connection.line, line.route == route, let message: HostMessage = line.open(packet) else {
            return
        }
        (host, lastHeard, connection) = (line.other, time, .open(line))
        switch message {
        case .offer(let name, let broker, let topic):
            accept(offerOf: name, broker: broker, topic: topic, on: line, at: time)
        case .welcome(let number, let members):
            guard seat?.number != number, (0..<1 << 48).contains(number) else { return }
            giveUpSeat(because: .lost)
            let transcript = Transcript(host: line.other, seated: members)
            (seat, owesWord) = (Seat(number: number, next: number, transcript: transcript), true)
            effects.append(.show(.entered(room: roomName, members: transcript.members)))
        case .entries(let first, let list): take(list, from: first, at: time)
        case .dismissal(let why):
            giveUpSeat(because: nil)
            effects.append(.end(why))
        }
    }

    private mutating func greet(_ greeting: [UInt8], from peerID: String, on channel: UInt32, at time: Seconds) {
        let nonce = Handshake.makeNonce()
        guard
            let line = Line(
                own: key, nonce: nonce, greeted: greeting, by: peerID, on: channel, in: code, isHost: false),
            host ?? line.other == line.other, UInt16(bigEndian: line.other.seatKeyBytes.prefix(2)) == code.beacon.minor
        else { return effects.append(.close(channel: channel)) }
        effects += exchange(&connection, with: .greeted(line)).line?.hangUp ?? []
        effects.append(.send(Greeting(membership: Data(membership.bytes), nonce: Data(nonce)).json, onChannel: channel))
        if seat == nil { lastHeard = time }
    }

    private mutating func accept(
        offerOf name: String, broker: String?, topic: String, on greeted: Line, at time: Seconds
    ) {
        var line = greeted
        (roomName, lastPosted) = (String(name.prefix(Limits.textBytes)), -.infinity)
        guard let broker else { return speak(at: time) }
        guard [UInt8](base64: topic, alphabet: .url)?.count == 16 else { return depart(.lost) }
        effects += line.moveToBroker(under: topic)
        connection = .awaitingConsent(line, broker: broker)
        broker == allowedBroker ? useBroker(at: time) : effects.append(.show(.brokerOffered(broker)))
    }

    private mutating func useBroker(at time: Seconds) {
        guard case .awaitingConsent(let line, let broker) = connection else { return }
        (allowedBroker, connection, isBrokerUp, lastHeard) = (broker, .open(line), false, time)
        effects.append(.subscribe(filter: line.guestFilter))
    }

    private mutating func take(_ entries: [Entry], from first: Int, at time: Seconds) {
        guard var seat = seat.take() else { return }
        let hadPosts = seat.posts.count
        for entry in (0...seat.next).contains(first) ? entries.dropFirst(seat.next - first) : [] {
            seat.next += 1
            guard let event = seat.transcript.apply(entry) else { continue }
            effects.append(.show(event))
            if case .said(membership.id.text, let post) = entry { seat.posts.removeAll { $0.counter <= post.counter } }
        }
        self.seat = seat
        owesWord = owesWord || !entries.isEmpty || first != seat.next
        if seat.posts.count < hadPosts, let next = seat.posts.first, next.counter > seat.sentCounter { speak(at: time) }
    }
}
