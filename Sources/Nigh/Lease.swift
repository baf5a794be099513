import DBus
import Presence
import Systemd

/// The use of the radio by one program: listening, beacons and channels. All of it ends when this is released, or
/// the process dies. It is asked for again after a restart of the daemon, but channels are closed by that.
public final class Lease: Sendable {
    public enum News: Equatable, Sendable {
        /// Once the daemon can tell, and then at each change.
        case region(Region, isInside: Bool)
        /// All that are heard in the ranged regions: when one arrives, and each second of listening.
        case beacons([Beacon])
        /// A peer has opened a channel to us.
        case opened(Channel)
        case received([UInt8], on: UInt32)
        case closed(UInt32)

        public var beacons: [Beacon]? { if case .beacons(let list) = self { list } else { nil } }
    }

    /// It throws `NighError` if the user takes the radio back, as with `nighctl stop`.
    public let news: AsyncThrowingStream<News, any Error>

    private let thread: LoopThread<LeaseConnection>

    init(busAddress: String?) async throws {
        let (news, continuation) = AsyncThrowingStream.makeStream(of: News.self)
        self.news = news
        thread = try await LoopThread { try LeaseConnection(address: busAddress, on: $0, news: continuation) }
    }

    /// Listens even if detecting is off.
    public func holdDetecting() async throws { try await keep(BusAPI.holdDetecting) }

    /// For `fast` and `read`. The events themselves come from `NighClient.events`.
    public func want(_ options: SubscriptionOptions) async throws {
        try await keep(BusAPI.subscribe, .properties(options.fields))
    }

    /// These replace the regions that were monitored.
    public func monitor(_ regions: [Region]) async throws {
        try await keep(BusAPI.monitorRegions, .strings(regions.map(\.description)))
    }

    /// These replace the regions that were ranged.
    public func range(_ regions: [Region]) async throws {
        try await keep(BusAPI.rangeBeacons, .strings(regions.map(\.description)))
    }

    /// Sends an iBeacon in place of the last, or none. With `alone`, a controller that would take turns between
    /// adverts sends no other.
    public func transmit(_ beacon: BeaconID?, powerAtOneMetre: Int? = nil, alone: Bool = false) async throws {
        try await keep(
            BusAPI.transmitBeacon, .string(beacon?.description ?? ""), .int32(Int32(clamping: powerAtOneMetre ?? 0)),
            .bool(alone))
    }

    /// Waits for a channel on this topic, or on none. While it has no channel, the node is visible to everyone.
    public func acceptChannels(on topic: String?) async throws {
        try await keep(BusAPI.acceptChannels, .string(topic ?? ""))
    }

    /// To that peer or, with no ID, to any that waits on the topic. It fails as `refused` if the peer proved its ID
    /// but does not wait on the topic.
    public func openChannel(to id: String? = nil, topic: String, timeout: Duration) async throws -> Channel {
        let reply = try await call(
            BusAPI.openChannel, [.string(id ?? ""), .string(topic), timeout.milliseconds], wait: timeout / .seconds(1))
        return Channel(reply)
    }

    /// For a program that calls again and again: it throws only what another try would not mend.
    package func tryChannel(to id: String? = nil, topic: String) async throws -> Result<Channel, NighError> {
        do { return .success(try await openChannel(to: id, topic: topic, timeout: .seconds(60))) } catch let error
            as NighError
            where [.timedOut, .refused, .unreachable, .unavailable].contains(error.kind)
        {
            if error.kind == .unavailable { try await Task.sleep(for: .seconds(1)) }
            return .failure(error)
        }
    }

    /// Returns once the other side has it.
    public func send(_ message: [UInt8], on channel: UInt32) async throws {
        _ = try await call(BusAPI.send, [.uint32(channel), .bytes(message)])
    }

    /// Returns at once. Messages keep their order, and one that cannot be sent closes the channel.
    public func post(_ message: [UInt8], on channel: UInt32) {
        thread.post { connection in
            connection.call(BusAPI.send, [.uint32(channel), .bytes(message)]) { [weak connection] in
                if case .failure = $0 { connection?.abandon(channel) }
            }
        }
    }

    /// After what has been sent or posted.
    public func close(_ channel: UInt32) { thread.post { $0.close(channel) } }

    /// Returns once the daemon has all that was posted. Any call would do, since it takes a client's in order.
    public func flush() async throws { _ = try await call(BusAPI.getPlaces, []) }

    private func keep(_ request: Member, _ arguments: Value...) async throws {
        _ = try await call(request, arguments, isKept: true)
    }

    private func call(_ method: Member, _ arguments: [Value], isKept: Bool = false, wait: Double = 0) async throws
        -> [Value]
    {
        defer { withExtendedLifetime(thread) {} }
        return try await thread.answer { connection, finish in
            connection.call(method, arguments, isKept: isKept, wait: wait, reply: finish)
        }
    }
}

/// A line to one peer, for whole messages in order. It is not encrypted.
public struct Channel: Equatable, Sendable {
    public let number: UInt32
    public let peerID: String
    public let claimedName: String?
    /// The peer proved its ID on this very link.
    public let isVerified: Bool

    package init(number: UInt32, claim: Claim) {
        (self.number, peerID, claimedName, isVerified) = (number, claim.id.text, claim.name, claim.isVerified)
    }

    init(_ values: [Value]) {
        let fields = values[at: 1]?.properties ?? [:]
        (number, peerID) = (UInt32(clamping: values.first?.integer ?? 0), fields["id"]?.string ?? "")
        (claimedName, isVerified) = (fields.text("claimed_name"), fields["verified"] == .bool(true))
    }

    package var values: [Value] {
        [
            .uint32(number),
            .properties([
                "id": .string(peerID), "claimed_name": .string(claimedName ?? ""), "verified": .bool(isVerified),
            ]),
        ]
    }
}
