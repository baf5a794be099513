import CDBus
import Linux
import Systemd

/// A private connection to a bus, served by an event loop. Releasing it disconnects.
public final class Connection {
    public typealias Reply = (Result<[Value], BusError>) -> Void

    public let loop: EventLoop
    public let objects = ObjectTree()
    public var onDisconnect: () -> Void = {}
    /// While messages stream in, how long to let them gather between reads. Waking for each costs more than parsing it.
    public var batchingInterval = 0.0

    private let raw: OpaquePointer
    private var watch: Watch?
    private var awaited: [UInt32: (reply: Reply, deadline: Timer?)] = [:]
    private var listeners: [(Message) -> Void] = []
    private var lastRead = 0.0
    private lazy var batchTimer = Timer(on: loop)

    /// With no address, the system bus.
    public init(address: String?, on loop: EventLoop) throws(BusError) {
        self.loop = loop
        raw = try BusError.catching { error in
            guard let address else { return dbus_bus_get_private(DBUS_BUS_SYSTEM, &error) }
            return dbus_connection_open_private(address, &error)
        }
        dbus_connection_set_exit_on_disconnect(raw, 0)
        try BusError.catching { [raw] error in dbus_bus_register(raw, &error) == 0 ? nil : () }
        var descriptor: Int32 = -1
        dbus_connection_get_unix_fd(raw, &descriptor)
        do {
            watch = try Watch(descriptor, for: .reading, on: loop) { [weak self] in self?.serve() }
        } catch {
            throw .standard("IOError", error.description)
        }
    }

    deinit {
        dbus_connection_close(raw)
        dbus_connection_unref(raw)
    }

    public var isConnected: Bool { watch != nil }

    @discardableResult
    public func send(_ message: Message) -> UInt32 {
        var serial: UInt32 = 0
        dbus_connection_send(raw, message.raw, &serial)
        updateInterest()
        return serial
    }

    /// `reply` is called once, unless the connection is released first.
    public func call(_ message: Message, timeout: Double? = 25, reply: @escaping Reply = { _ in }) {
        guard isConnected else { return reply(.failure(Self.disconnected)) }
        let serial = send(message)
        let deadline = timeout.map { timeout in
            let timer = Timer(on: loop)
            timer.schedule(after: timeout) { [weak self] in
                self?.awaited.removeValue(forKey: serial)?.reply(
                    .failure(.standard("NoReply", "no answer came in time")))
            }
            return timer
        }
        awaited[serial] = (reply, deadline)
    }

    /// Calls the bus itself.
    public func callBus(_ member: String, _ arguments: [Value], reply: @escaping Reply = { _ in }) {
        call(.call(Standard.bus, "/org/freedesktop/DBus", Standard.bus, member, arguments), reply: reply)
    }

    /// It blocks, so it is for before the loop runs.
    public func hasOwner(_ name: String) -> Bool { dbus_bus_name_has_owner(raw, name, nil) != 0 }

    /// Takes a well-known name, or fails at once if it is taken.
    public func own(_ name: String, then done: @escaping (BusError?) -> Void) {
        callBus("RequestName", [.string(name), .uint32(UInt32(DBUS_NAME_FLAG_DO_NOT_QUEUE))]) { result in
            switch result {
            case .success([.uint32(UInt32(DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER))]): done(nil)
            case .success: done(.standard("Failed", "another program already owns \(name)"))
            case .failure(let error): done(error)
            }
        }
    }

    /// Follows the owner of one name, or of all. An owner of nil means that the name is gone.
    public func watchOwners(of name: String? = nil, _ changed: @escaping (_ name: String, _ owner: String?) -> Void) {
        let rule = "sender='\(Standard.bus)',member='NameOwnerChanged'" + (name.map { ",arg0='\($0)'" } ?? "")
        listen(to: [rule]) { signal in
            guard signal.member == "NameOwnerChanged", signal.sender == Standard.bus else { return }
            let names = signal.arguments.compactMap(\.string)
            guard names.count == 3, name == nil || name == names[0] else { return }
            changed(names[0], names[2].isEmpty ? nil : names[2])
        }
    }

    /// `listener` sees every signal that arrives, and anyone can address one to us: it must check the sender.
    public func listen(to rules: [String], _ listener: @escaping (Message) -> Void) {
        for rule in rules { callBus("AddMatch", [.string("type='signal'," + rule)]) }
        listeners.append(listener)
    }

    private static let disconnected = BusError.standard("Disconnected", "the connection to the bus was lost")

    private func serve() {
        // Bounded, so that a flood leaves timers and other connections their turn.
        let readLimit = 64
        var reads = 0
        repeat {
            dbus_connection_read_write(raw, 0)
            reads += 1
        } while dispatchQueued() && batchingInterval > 0 && reads < readLimit
        guard dbus_connection_get_is_connected(raw) != 0 else { return disconnect() }
        let now = Clocks.uptime
        if reads < readLimit && now - lastRead < batchingInterval / 4 {
            batchTimer.schedule(after: batchingInterval) { [weak self] in self?.serve() }
        }
        lastRead = now
        updateInterest()
    }

    private func dispatchQueued() -> Bool {
        var dispatched = false
        while let message = dbus_connection_pop_message(raw).map({ Message(owning: $0) }) {
            dispatched = true
            switch message.kind {
            case .call: objects.answer(Call(message, on: self))
            case .reply, .error: awaited.removeValue(forKey: message.replySerial)?.reply(message.outcome)
            case .signal: for listener in listeners { listener(message) }
            case nil: break
            }
        }
        return dispatched
    }

    private func updateInterest() {
        let reading: Watch.Interest = batchTimer.isPending ? [] : .reading
        watch?.interest = dbus_connection_has_messages_to_send(raw) == 0 ? reading : reading.union(.writing)
    }

    private func disconnect() {
        guard watch.take() != nil else { return }
        for call in exchange(&awaited, with: [:]).values { call.reply(.failure(Self.disconnected)) }
        onDisconnect()
    }
}
