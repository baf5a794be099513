import DBus
import Presence
import Systemd

/// A lease's own connection to the bus. It repeats the standing requests to each new daemon.
final class LeaseConnection {
    typealias Reply = (Result<[Value], NighError>) -> Void

    private let connection: Connection
    private let daemon: RemoteService
    private let news: AsyncThrowingStream<Lease.News, any Error>.Continuation
    private var standing: [String: [Value]] = [:]
    private var regions: [Region: Bool] = [:]
    private var channels: Set<UInt32> = []

    private var hasMetDaemon = false

    init(address: String?, on loop: EventLoop, news: AsyncThrowingStream<Lease.News, any Error>.Continuation)
        throws(NighError)
    {
        do { connection = try Connection(address: address, on: loop) } catch { throw NighError(error) }
        self.news = news
        daemon = RemoteService(BusAPI.name, on: connection)
        daemon.onSignal = { [unowned self] in receive($0.member, $0.arguments) }
        daemon.onOwnerChange = { [unowned self] in ownerChanged() }
        connection.onDisconnect = { news.finish(throwing: NighError.busLost) }
    }

    deinit { news.finish() }

    func call(_ method: Member, _ arguments: [Value], isKept: Bool = false, wait: Double = 0, reply: @escaping Reply) {
        let (before, isRestarting) = (standing[method.name], hasMetDaemon && daemon.owner == nil)
        if isKept { standing[method.name] = arguments }
        guard !(isKept && isRestarting) else { return reply(.success([])) }
        // Only the first call may start the daemon: one that the administrator stops later stays stopped.
        let message = Message.call(
            BusAPI.name, BusAPI.path, BusAPI.interface, method.name, arguments, autoStart: !hasMetDaemon)
        connection.call(message, timeout: wait + 25) { [unowned self] result in
            switch result.mapError(NighError.init) {
            case .failure(let error) where isKept && error.kind == .unavailable && hasMetDaemon: reply(.success([]))
            case .failure(let error):
                if isKept { standing[method.name] = before }
                reply(.failure(error))
            case .success(let values):
                if method.name == BusAPI.openChannel.name { channels.insert(Channel(values).number) }
                reply(.success(values))
            }
        }
    }

    func close(_ channel: UInt32) {
        if channels.remove(channel) != nil { call(BusAPI.closeChannel, [.uint32(channel)]) { _ in } }
    }

    func abandon(_ channel: UInt32) {
        if channels.contains(channel) { news.yield(.closed(channel)) }
        close(channel)
    }

    private func ownerChanged() {
        for channel in exchange(&channels, with: []) { news.yield(.closed(channel)) }
        guard daemon.owner != nil, exchange(&hasMetDaemon, with: true) else { return }
        repeatRequests()
    }

    private func repeatRequests() {
        for (member, arguments) in standing {
            daemon.call(BusAPI.path, BusAPI.interface, member, arguments) { [news] result in
                guard case .failure(let error) = result.mapError(NighError.init), error.kind != .unavailable else {
                    return
                }
                news.finish(throwing: error)
            }
        }
    }

    private func receive(_ member: String, _ arguments: [Value]) {
        let number = UInt32(clamping: arguments.first?.integer ?? 0)
        switch member {
        case BusAPI.regionChanged.name:
            guard let region = arguments.first?.string.flatMap(Region.init), let isInside = arguments[at: 1]?.bool,
                regions.updateValue(isInside, forKey: region) != isInside
            else { return }
            news.yield(.region(region, isInside: isInside))
        case BusAPI.beaconsRanged.name: news.yield(.beacons(arguments.first?.list.compactMap(Beacon.init) ?? []))
        case BusAPI.channelOpened.name:
            channels.insert(number)
            news.yield(.opened(Channel(arguments)))
        case BusAPI.channelReceived.name: news.yield(.received(arguments[at: 1]?.bytes ?? [], on: number))
        case BusAPI.channelClosed.name: if channels.remove(number) != nil { news.yield(.closed(number)) }
        case BusAPI.signalsMissed.name:
            channels.forEach(abandon)
            repeatRequests()
        case BusAPI.leaseEnded.name:
            standing = [:]
            news.finish(throwing: NighError(.notListening, arguments.first?.string ?? ""))
        default: break
        }
    }
}
