import Identity
import Linux
import MQTT
import Nigh
import Presence
import Synchronization

/// Runs a host or a guest on the real radio and broker.
public struct Conversation {
    public enum Command: Sendable {
        case say(String)
        case remove(id: String)
        case allowBroker(Broker)
        case leave
    }

    private enum Item: Sendable {
        case command(Command)
        case room(RoomInput)
        /// From `lines`; nil at their end.
        case line(String?)
        case dialled(Channel?)
        case broker(MQTTClient.Event)
        case radioTrouble(String?)
    }

    public let code: RoomCode

    private let lease: Lease
    private let inbox = Inbox<Item>()
    private let backlog = Backlog()
    private var side: any RoomSide
    private var broker: Broker?
    private var mqtt: MQTTClient?
    private var awaitedTopic: String?
    private var troubles: (radio: String?, broker: String?)

    public init(hosting name: String, as ownName: String?, on broker: Broker?, through client: NighClient, lease: Lease)
        async throws
    {
        let key = SeatKey()
        let code = RoomCode(name: name, hostKey: key.publicBytes)
        let membership = try await client.membership(of: code, key: key, name: ownName)
        try await lease.transmit(code.beacon)
        self.init(
            RoomHost(name: name, key: key, membership: membership, broker: broker?.url), in: code, client: client,
            lease: lease)
        self.broker = broker
        // With two calls waiting, a crowd is dialled from one scan.
        for _ in 0..<2 { dial() }
    }

    public init(joining code: RoomCode, as ownName: String?, through client: NighClient, lease: Lease) async throws {
        let key = SeatKey()
        let membership = try await client.membership(of: code, key: key, name: ownName)
        try await lease.range([Region(code.beacon)])
        try await lease.monitor([Region(code.beacon)])
        self.init(RoomGuest(in: code, key: key, membership: membership), in: code, client: client, lease: lease)
    }

    private init(_ side: any RoomSide, in code: RoomCode, client: NighClient, lease: Lease) {
        (self.side, self.code, self.lease) = (side, code, lease)
        inbox.follow(lease.news) { news in
            switch news {
            case .opened(let channel): .room(.opened(channel))
            case .received(let message, let number): .room(.received(message, .channel(number)))
            case .closed(let number): .room(.closed(channel: number))
            case .beacons(let beacons): beacons.first { $0.id == code.beacon }.map { .room(.range($0.range)) }
            case .region(_, let isInside): isInside ? nil : .room(.range(.unknown))
            }
        }

        inbox.follow(client.events()) { $0.status.map { .radioTrouble($0.trouble) } }
        inbox.put(.room(.tick))
        inbox.tick(every: .milliseconds(250), with: .room(.tick))
    }

    /// From any thread.
    public var perform: @Sendable (Command) -> Void { { [put = inbox.put] in put(.command($0)) } }

    /// Until we leave. It throws `Dismissal` if the host ends it. `lines` is asked for more only as fast as the room
    /// takes them; after the last, we leave unless told to stay.
    public mutating func run(
        lines: (@Sendable () async -> String?)? = nil, stays: Bool = false, show: (ChatEvent) throws -> Void
    ) async throws {
        do { try await converse(lines: lines, stays: stays, show: show) } catch let error as NighError {
            // The radio was taken away, and the user must hear what that lost.
            for case .show(let event) in side.handle(.leave, at: Clocks.uptime) { try show(event) }
            throw error
        }
    }

    private mutating func converse(
        lines: (@Sendable () async -> String?)?, stays: Bool, show: (ChatEvent) throws -> Void
    ) async throws {
        var (isReading, hasEnded) = (false, false)
        var leaveBy = Seconds.infinity
        while let item = try await inbox.next() {
            if case .line(let line) = item { (isReading, hasEnded) = (false, line == nil) }
            var effects = try input(for: item, show: show).map { side.handle($0, at: Clocks.uptime) } ?? []
            // What was said just before leaving gets a moment to arrive.
            if case .command(.leave) = item { leaveBy = min(leaveBy, Clocks.uptime + 2) }
            if side.isSettled && (hasEnded && !stays || leaveBy.isFinite) || Clocks.uptime >= leaveBy {
                effects += side.handle(.leave, at: Clocks.uptime)
            }
            for effect in effects {
                guard case .end(let dismissal) = effect else {
                    try carryOut(effect, show: show)
                    continue
                }
                try? await lease.flush()
                await mqtt?.close()
                return try dismissal.map { throw $0 } ?? ()
            }
            if exchange(&awaitedTopic, with: side.awaitedTopic) != awaitedTopic {
                try await lease.acceptChannels(on: awaitedTopic)
            }
            if let lines, !isReading, !hasEnded, side.canTakeMore {
                isReading = true
                inbox.run { .line(await lines()) }
            }
        }
    }

    private mutating func input(for item: Item, show: (ChatEvent) throws -> Void) throws -> RoomInput? {
        let before = troubles.radio ?? troubles.broker
        var input: RoomInput?
        switch item {
        case .room(let given): input = given
        case .command(.say(let text)), .line(let text?): input = text.isEmpty ? nil : .say(text, time: Clocks.wall)
        case .command(.remove(let id)): input = .remove(id: id)

        case .command(.allowBroker(let allowed)): (broker, input) = (allowed, .allowBroker)
        case .dialled(let channel):
            dial()
            input = channel.map(RoomInput.opened)
        case .broker(.connected): (troubles.broker, input) = (nil, .broker(isUp: true))
        case .broker(.lost(let reason)): (troubles.broker, input) = (reason, .broker(isUp: false))
        case .broker(.message(let message, let topic)):
            backlog.release(message)
            input = .received(message, Route(topic: topic))
        case .radioTrouble(let trouble): troubles.radio = trouble
        case .broker(.retained), .line(nil), .command(.leave): break
        }
        if troubles.radio ?? troubles.broker != before { try show(.trouble(troubles.radio ?? troubles.broker)) }
        return input
    }

    private mutating func carryOut(_ effect: RoomEffect, show: (ChatEvent) throws -> Void) throws {
        switch effect {
        case .send(let message, let channel): lease.post(message, on: channel)
        case .close(let channel): lease.close(channel)
        case .publish(let message, let topic): mqtt?.publish(message, to: topic)
        case .subscribe(let filter):
            mqtt = broker.map {
                MQTTClient($0, filters: [filter], longestPause: 2) { [put = inbox.put, backlog] in
                    if case .message(let message, _) = $0, !backlog.admit(message) { return }
                    put(.broker($0))
                }
            }
        case .show(let event): try show(event)
        case .end: break
        }
    }

    private func dial() {
        inbox.run { [lease, code] in
            let outcome = try await lease.tryChannel(topic: code.topic)
            return .dialled(try? outcome.get())
        }
    }
}

/// Anyone on a broker can flood us. What is dropped here, a real sender sends again.
private final class Backlog: Sendable {
    private static let (byteLimit, overhead) = (16 << 20, 256)

    private let bytes = Mutex(0)

    func admit(_ message: [UInt8]) -> Bool {
        bytes.withLock {
            guard $0 < Self.byteLimit else { return false }
            $0 += message.count + Self.overhead
            return true
        }
    }

    func release(_ message: [UInt8]) { bytes.withLock { $0 -= message.count + Self.overhead } }
}

extension NighClient {
    fileprivate func membership(of code: RoomCode, key: SeatKey, name: String?) async throws -> Membership {
        let signed = try await signMembership(of: code.description, key: key.publicBytes, name: name)
        guard let membership = Membership(bytes: signed) else {
            throw NighError(.unavailable, "nighd's signature does not hold.")
        }
        return membership
    }
}
