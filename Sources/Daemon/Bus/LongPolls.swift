import DBus
import Nigh
import Systemd

/// `WaitForChanges`.
final class LongPolls {
    private static let limit = 1_024

    private let loop: EventLoop
    private var log = ChangeLog()
    private var waiting: [Int: (call: Call, timeout: Timer)] = [:]
    private var nextKey = 0

    init(on loop: EventLoop) { self.loop = loop }

    var cursor: String { log.cursor }

    func wait(_ call: Call, after cursor: String, timeout: Double) throws(NighError) {
        let events = log.events(after: cursor)
        guard events?.isEmpty == true, timeout > 0 else { return call.finish(.success(answer(events))) }
        guard waiting.count < Self.limit else {
            throw NighError(.limitExceeded, "\(Self.limit) calls are already waiting.")
        }
        let (timer, key) = (Timer(on: loop), nextKey)
        nextKey += 1
        timer.schedule(after: timeout) { [unowned self] in
            waiting.removeValue(forKey: key)?.call.finish(.success(answer([])))
        }
        waiting[key] = (call, timer)
    }

    /// Every waiting call is up to date, so all get the same answer.
    func publish(_ events: [Event]) {
        for event in events { log.append(event) }
        guard !events.isEmpty, !waiting.isEmpty else { return }
        let values = answer(events)
        for (call, _) in exchange(&waiting, with: [:]).values { call.finish(.success(values)) }
    }

    /// Drops the past events, which may tell of someone who has been erased. Clients then take a new snapshot.
    func reset() {
        log = ChangeLog()
        for (call, _) in exchange(&waiting, with: [:]).values { call.finish(.success(answer(nil))) }
    }

    func forget(_ client: String) { waiting = waiting.filter { $0.value.call.sender != client } }

    private func answer(_ events: [Event]?) -> [Value] {
        [.string(log.cursor), .bool(events == nil), .list((events ?? []).map(\.fields))]
    }
}
