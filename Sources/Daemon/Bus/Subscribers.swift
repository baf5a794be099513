import DBus
import Nigh
import Presence

/// The clients that get signals. Each signal is addressed to one of them, so nobody else can overhear it.
final class Subscribers {
    private struct Subscriber {
        /// Nil for a client that gets only the signals of its lease.
        var options: SubscriptionOptions?
        var isAllowed = true
        /// Sent, and not known to have been read.
        var unread = 0
        var isPinged = false
        var hasMissed = false
    }

    /// What they ask for has changed.
    var onChange: () -> Void = {}
    /// Everything that someone asks for.
    private(set) var demand: SubscriptionOptions = []

    /// The bus holds unread messages against the sender, and stalls it at a limit. So a subscriber is pinged after
    /// this many peers' worth of signals, and gets no more while it is too far behind in answering.
    private static let pingAfter = 1_000
    private static let unreadLimit = 6_000

    private let connection: Connection
    private var subscribers: [String: Subscriber] = [:]

    init(on connection: Connection) { self.connection = connection }

    var names: [String] { Array(subscribers.keys) }

    func names(wanting option: SubscriptionOptions) -> [String] {
        subscribers.filter { $0.value.isAllowed && $0.value.options?.contains(option) == true }.map(\.key)
    }

    func enrol(_ client: String) throws(NighError) {
        guard subscribers[client] == nil else { return }
        guard subscribers.count < Limits.subscribers else {
            throw NighError(.limitExceeded, "There are already \(Limits.subscribers) subscribers.")
        }
        subscribers[client] = Subscriber()
    }

    func add(_ client: String, options: SubscriptionOptions) throws(NighError) {
        try enrol(client)
        subscribers[client]?.options = options
        tally()
    }

    func unsubscribe(_ client: String) {
        subscribers[client]?.options = nil
        tally()
    }

    func remove(_ client: String) {
        if subscribers.removeValue(forKey: client) != nil { tally() }
    }

    func setAllowed(_ isAllowed: Bool, for client: String) {
        subscribers[client]?.isAllowed = isAllowed
        catchUp(client)
        tally()
    }

    /// `weight` is the number of peers that the signal tells of.
    func send(_ signal: @autoclosure () -> Message, needing option: SubscriptionOptions = [], weight: Int = 1) {
        guard !subscribers.isEmpty, demand.isSuperset(of: option) else { return }
        let message = signal()
        for (name, subscriber) in subscribers where subscriber.options?.isSuperset(of: option) == true {
            tell(name, message, weight: weight)
        }
    }

    /// Returns whether it was sent.
    @discardableResult
    func tell(_ name: String, _ signal: Message, weight: Int = 1) -> Bool {
        guard let subscriber = subscribers[name], subscriber.isAllowed, subscriber.unread < Self.unreadLimit else {
            subscribers[name]?.hasMissed = true
            return false
        }
        connection.send(signal.addressed(to: name))
        subscribers[name]?.unread += weight
        pingIfDue(name)
        return true
    }

    /// Every D-Bus library answers a ping by itself, and even an error shows that the client has read this far.
    private func pingIfDue(_ name: String) {
        guard let subscriber = subscribers[name], subscriber.unread >= Self.pingAfter, !subscriber.isPinged else {
            return
        }
        subscribers[name]?.isPinged = true
        connection.call(.call(name, "/", Standard.peer, "Ping"), timeout: nil) { [unowned self] _ in
            guard subscribers[name]?.isPinged == true else { return }
            subscribers[name]?.isPinged = false
            subscribers[name]?.unread -= subscriber.unread
            catchUp(name)
            pingIfDue(name)
        }
    }

    private func catchUp(_ name: String) {
        guard let subscriber = subscribers[name], subscriber.hasMissed, subscriber.isAllowed,
            subscriber.unread < Self.unreadLimit
        else { return }
        subscribers[name]?.hasMissed = false
        connection.send(Message.nigh(BusAPI.signalsMissed).addressed(to: name))
    }

    private func tally() {
        demand = subscribers.values.filter(\.isAllowed).reduce([]) { $0.union($1.options ?? []) }
        onChange()
    }
}

extension Message {
    static func nigh(_ signal: Member, _ arguments: Value...) -> Message { nigh(signal, arguments) }

    static func nigh(_ signal: Member, _ arguments: [Value]) -> Message {
        .signal(BusAPI.path, BusAPI.interface, signal.name, arguments)
    }
}
