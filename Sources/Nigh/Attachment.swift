import DBus

/// A request that the daemon honours for as long as its bus connection lasts: a subscription or a hold.
/// It has a connection to itself, so releasing it ends the request, and it repeats the request to each new daemon.
final class Attachment {
    /// The daemon has accepted the request.
    var onAttach: () -> Void = {}
    var onDetach: () -> Void = {}
    /// Decides, from a restarted daemon's status, whether to ask it too.
    var isWorthRepeating: ((Status) -> Bool)?
    var onSignal: (_ member: String, _ argument: Value?) -> Void = { _, _ in }

    let connection: Connection
    private let daemon: RemoteService
    private let fail: (NighError) -> Void
    private var isAttached = false
    private var wasEverAttached = false

    init(_ request: Member, _ argument: Value, on connection: Connection, fail: @escaping (NighError) -> Void) {
        self.connection = connection
        self.fail = fail
        daemon = RemoteService(BusAPI.name, on: connection)
        daemon.onSignal = { [weak self] in self?.onSignal($0.member, $0.arguments.first) }
        daemon.onOwnerChange = { [weak self] in
            guard let self else { return }
            if exchange(&isAttached, with: false) { onDetach() }
            guard wasEverAttached, let isWorthRepeating else { return attach(request, argument) }
            fetchStatus { [unowned self] in if isWorthRepeating($0) { attach(request, argument) } }
        }
        connection.onDisconnect = { fail(.busLost) }
        // Starts the daemon if need be, but only now: one that the administrator stops later stays stopped.
        connection.call(.call(BusAPI.name, BusAPI.path, Standard.peer, "Ping")) { result in
            if case .failure(let error) = result { fail(NighError(error)) }
        }
    }

    func fetchStatus(then done: @escaping (Status) -> Void) {
        call(Standard.properties, "GetAll", [.string(BusAPI.interface)]) {
            done(Status(properties: $0.first?.properties ?? [:]))
        }
    }

    private func attach(_ request: Member, _ argument: Value) {
        call(BusAPI.interface, request.name, [argument]) { [unowned self] _ in
            (isAttached, wasEverAttached) = (true, true)
            onAttach()
        }
    }

    func call(_ interface: String, _ member: String, _ arguments: [Value] = [], then done: @escaping ([Value]) -> Void)
    {
        daemon.call(BusAPI.path, interface, member, arguments) { [weak self] result in
            switch result.mapError(NighError.init) {
            case .success(let values): done(values)
            // The daemon went away in mid-call, and the next one will be asked again.
            case .failure(let error) where error.kind == .unavailable: break
            case .failure(let error): self?.fail(error)
            }
        }
    }
}
