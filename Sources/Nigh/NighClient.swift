import DBus
import Linux
import Systemd

/// Talks to `nighd`. Every method throws `NighError`.
public final class NighClient: Sendable {
    /// What lives on the client's thread.
    private final class Bus {
        let address: String?
        let loop: EventLoop
        var attachments: [UInt64: Attachment] = [:]
        private var shared: Connection?

        init(address: String?, loop: EventLoop) { (self.address, self.loop) = (address, loop) }

        func connection() throws(BusError) -> Connection {
            if let shared, shared.isConnected { return shared }
            let connection = try Connection(address: address, on: loop)
            shared = connection
            return connection
        }
    }

    /// A reader this far behind has stopped reading.
    private static let backlogLimit = 100_000

    private let thread: LoopThread<Bus>
    private let address: String?
    private let startsDaemon: Bool

    /// With no address: the bus that `NIGH_BUS` names, else the system bus. A program that keeps retrying should
    /// turn `startsDaemon` off, so that its calls do not start a daemon that the administrator stopped.
    public init(busAddress: String? = nil, startsDaemon: Bool = true) async throws {
        self.startsDaemon = startsDaemon
        let address = busAddress ?? ThisProcess.environment("NIGH_BUS")
        self.address = address
        thread = try await LoopThread { Bus(address: address, loop: $0) }
    }

    public func status() async throws -> Status {
        Status(
            properties: try await call(Standard.properties, "GetAll", [.string(BusAPI.interface)]).first?.properties
                ?? [:])
    }

    /// Those present, nearest first.
    public func peers() async throws -> [Peer] { try await snapshot().peers }

    /// The peers, and a cursor from which to follow changes.
    public func snapshot() async throws -> (cursor: String, peers: [Peer]) {
        let reply = try await call(BusAPI.getPeers)
        return (reply.first?.string ?? "", [Peer](reply: reply))
    }

    /// Waits for what follows the cursor; no events come if the time runs out. Nil means: take a new snapshot.
    public func changes(after cursor: String, timeout: Duration) async throws -> (cursor: String, events: [Event])? {
        let reply = try await call(BusAPI.waitForChanges, .string(cursor), waiting: timeout)
        guard reply[at: 1] == .bool(false) else { return nil }
        return (reply.first?.string ?? "", reply[at: 2]?.list.compactMap(Event.init) ?? [])
    }

    /// Specific UUID to range. It includes peers that left, as `unknown`, until they are cleared.
    public func foundDevices() async throws -> [String: Proximity] {
        BusAPI.decodeRanges(try await call(BusAPI.getFoundDevices).first)
    }

    public func startBroadcasting() async throws { try await call(BusAPI.startBroadcasting) }
    public func stopBroadcasting() async throws { try await call(BusAPI.stopBroadcasting) }
    public func startDetecting() async throws { try await call(BusAPI.startDetecting) }
    public func stopDetecting() async throws { try await call(BusAPI.stopDetecting) }

    /// For good, or for a while and then back to what it was.
    public func setVisibility(_ visibility: Visibility, for duration: Duration? = nil) async throws {
        try await call(BusAPI.setVisibility, .string(visibility.rawValue), duration?.onBus ?? .uint32(0))
    }

    /// Holds a visibility while `body` runs, and no longer, even if this process dies. After a restart of the
    /// daemon the hold is taken again only if it hides more, since the user may have ended it meanwhile.
    public func withVisibility<Result>(_ visibility: Visibility, _ body: () async throws -> Result) async throws
        -> Result
    {
        var hold = updates(BusAPI.holdVisibility, .string(visibility.rawValue), latestOnly: true) { attachment, emit in
            attachment.onAttach = { emit(()) }
            attachment.isWorthRepeating = { visibility < $0.visibility }
        }.makeAsyncIterator()
        _ = try await hold.next()
        defer { withExtendedLifetime(hold) {} }
        return try await body()
    }

    /// Neither sends nor listens for a while.
    public func pause(for duration: Duration) async throws { try await call(BusAPI.pause, duration.onBus) }

    /// Ends a pause early.
    public func resume() async throws { try await call(BusAPI.pause, .uint32(0)) }

    /// Stores the decibels to add to a peer's signal; 0 removes the correction.
    public func setCorrection(_ decibels: Double, for id: String) async throws {
        try await call(BusAPI.setCorrection, .string(id), .double(decibels))
    }

    public func lease() async throws -> Lease { try await Lease(busAddress: address) }

    /// The state, an arrival for each peer present and an entry for each place that we are in, then changes.
    public func events(_ options: SubscriptionOptions = []) -> Updates<Event> {
        updates(BusAPI.subscribe, .properties(options.fields), latestOnly: false) { EventFeed(following: $0, emit: $1) }
    }

    /// The found-devices dictionary, once a second. A slow reader gets only the latest.
    public func foundDeviceUpdates(_ options: SubscriptionOptions = []) -> Updates<[String: Proximity]> {
        updates(BusAPI.subscribe, .properties(options.union(.foundDevices).fields), latestOnly: true) {
            attachment, emit in
            attachment.onSignal = { if $0 == BusAPI.foundDevices.name { emit(BusAPI.decodeRanges($1)) } }
        }
    }

    /// Every reading of every peer, and the edges of the scan bursts.
    public func measurements(_ options: SubscriptionOptions = []) -> Updates<Measurement> {
        updates(BusAPI.subscribe, .properties(options.union(.measurements).fields), latestOnly: false) {
            attachment, emit in
            attachment.onSignal = {
                if $0 == BusAPI.measured.name { $1?.properties.flatMap(Measurement.init).map(emit) }
            }
        }
    }

    @discardableResult
    func call(_ method: Member, _ arguments: Value...) async throws -> [Value] {
        try await call(BusAPI.interface, method.name, arguments)
    }

    /// For a method whose last argument is how many milliseconds it may wait.
    func call(_ method: Member, _ arguments: Value..., waiting wait: Duration) async throws -> [Value] {
        try await call(BusAPI.interface, method.name, arguments + [wait.milliseconds], wait: wait / .seconds(1))
    }

    private func call(_ interface: String, _ member: String, _ arguments: [Value], wait: Double = 0) async throws
        -> [Value]
    {
        defer { withExtendedLifetime(thread) {} }
        return try await thread.answer { [startsDaemon] bus, finish in
            do throws(BusError) {
                let message = Message.call(
                    BusAPI.name, BusAPI.path, interface, member, arguments, autoStart: startsDaemon)
                try bus.connection().call(message, timeout: max(wait, 0) + 25) { finish($0.mapError(NighError.init)) }
            } catch {
                finish(.failure(NighError(error)))
            }
        }
    }

    private func updates<Element>(
        _ request: Member, _ argument: Value, latestOnly: Bool,
        wire: @escaping @Sendable (Attachment, _ emit: @escaping (Element) -> Void) -> Void
    ) -> Updates<Element> {
        Updates { [thread] in
            let (stream, continuation) = AsyncThrowingStream.makeStream(
                of: Element.self,
                bufferingPolicy: latestOnly ? .bufferingNewest(1) : .bufferingOldest(Self.backlogLimit))
            let key = UInt64.random(in: 0 ... .max)
            continuation.onTermination = { _ in thread.post { $0.attachments[key] = nil } }
            thread.post { bus in
                do throws(BusError) {
                    let connection = try Connection(address: bus.address, on: bus.loop)
                    let attachment = Attachment(request, argument, on: connection) { continuation.finish(throwing: $0) }
                    bus.attachments[key] = attachment
                    wire(attachment) { element in
                        guard case .dropped = continuation.yield(element), !latestOnly else { return }
                        continuation.finish(
                            throwing: NighError(.limitExceeded, "The loop fell too far behind its updates."))
                    }
                } catch {
                    continuation.finish(throwing: NighError(error))
                }
            }
            return stream
        }
    }
}

extension Duration {
    var milliseconds: Value { .uint32(UInt32(min(max(self / .milliseconds(1), 0), Double(UInt32.max)))) }

    /// Whole seconds, and never the 0 that means "for good".
    fileprivate var onBus: Value { .uint32(max(UInt32(clamping: components.seconds), 1)) }
}
