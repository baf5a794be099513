import DBus
import Nigh
import Systemd

/// A client with a bus connection of its own, and none of the Swift client's help. Releasing it disconnects.
struct RawClient {
    private final class State {
        let connection: Connection
        let daemon: RemoteService
        var signals: [String] = []

        init(address: String, loop: EventLoop) throws {
            connection = try Connection(address: address, on: loop)
            daemon = RemoteService(BusAPI.name, signals: ["path='\(BusAPI.path)'"], on: connection)
            daemon.onSignal = { [unowned self] in signals.append($0.member) }
        }
    }

    private let thread: LoopThread<State>

    init(in world: World) async throws {
        thread = try await LoopThread { [address = world.bus.address] in try State(address: address, loop: $0) }
    }

    var signals: [String] { get async throws { try await thread.run { $0.signals } } }

    @discardableResult
    func call(_ member: String, _ arguments: Value...) async throws -> [Value] {
        try await withCheckedThrowingContinuation { continuation in
            thread.post {
                $0.connection.call(.call(BusAPI.name, BusAPI.path, BusAPI.interface, member, arguments), timeout: 90) {
                    continuation.resume(with: $0)
                }
            }
        }
    }
}
