import Linux
import Presence
import Systemd

/// A link of our own, which bluetoothd takes no part in. It ends with the socket, even if we crash.
public final class SocketLink: Link {
    public var onNotification: () -> Void = {}
    /// Called if no operation is under way.
    public var onLoss: () -> Void = {}
    private let socket: PacketSocket
    private var watch: Watch?
    private var client = ATTClient()
    private var completion: Completion?
    private var hasExchangedMTU = false

    init(_ socket: PacketSocket, on loop: EventLoop) throws(SystemError) {
        self.socket = socket
        watch = try Watch(socket.descriptor, for: .writing, on: loop) { [weak self] in
            guard let self else { return }
            withExtendedLifetime(self) { serve() }
        }
    }

    public var largestWrite: Int { client.largestWrite }

    public func read(_ characteristic: UUID128, completion: @escaping Completion) {
        guard hasExchangedMTU else {
            self.completion = { [unowned self] result in
                guard case .success = result else { return completion(result) }
                hasExchangedMTU = true
                read(characteristic, completion: completion)
            }
            return
        }
        self.completion = completion
        take(client.read(characteristic))
    }

    /// The characteristic must have been read first.
    public func subscribe(to characteristic: UUID128, completion: @escaping Completion) {
        self.completion = completion
        take(client.subscribe(to: characteristic))
    }

    public func write(_ value: [UInt8], to characteristic: UUID128, completion: @escaping Completion) {
        self.completion = completion
        take(client.write(value, to: characteristic))
    }

    private func serve() {
        if watch?.interest == .writing {
            watch?.interest = .reading
            return take(client.exchangeMTU())
        }
        do {
            if let packet = try socket.receive() { take(client.receive(packet)) }
        } catch {
            lose()
        }
    }

    private func take(_ step: ATTClient.Step) {
        switch step {
        case .send(let packet): do { try socket.send(packet) } catch { lose() }
        case .done(let value): completion.take()?(.success(value))
        case .refused: completion.take()?(.failure(.refused))
        case .notified: onNotification()
        case .wait: break
        }
    }

    private func lose() {
        watch = nil
        completion.take()?(.failure(.lost)) ?? onLoss()
    }
}
