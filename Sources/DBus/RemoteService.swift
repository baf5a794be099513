/// Another program on the bus, known by its well-known name. Only its present owner's signals are passed on.
public final class RemoteService {
    public private(set) var owner: String?
    /// Also called once at the start, with the first answer.
    public var onOwnerChange: () -> Void = {}
    public var onSignal: (Message) -> Void = { _ in }

    public let connection: Connection
    private var hasLookedUp = false

    /// `signals` are match rules, without the sender.
    public init(_ name: String, signals: [String] = [], on connection: Connection) {
        self.connection = connection
        connection.watchOwners(of: name) { [weak self] _, owner in self?.adopt(owner) }
        connection.listen(to: signals.map { "sender='\(name)'," + $0 }) { [weak self] signal in
            if let self, signal.sender == owner { onSignal(signal) }
        }
        connection.callBus("GetNameOwner", [.string(name)]) { [weak self] in self?.adopt((try? $0.get())?.first?.string)
        }
    }

    /// Calls the present owner, and never starts one. A reply that outlives its owner is dropped.
    public func call(
        _ path: ObjectPath, _ interface: String, _ member: String, _ arguments: [Value] = [], timeout: Double = 25,
        reply: @escaping Connection.Reply = { _ in }
    ) {
        guard let owner else { return }
        connection.call(.call(owner, path, interface, member, arguments, autoStart: false), timeout: timeout) {
            [weak self] result in
            if self?.owner == owner { reply(result) }
        }
    }

    private func adopt(_ newOwner: String?) {
        guard newOwner != owner || !hasLookedUp else { return }
        hasLookedUp = true
        owner = newOwner
        onOwnerChange()
    }
}
