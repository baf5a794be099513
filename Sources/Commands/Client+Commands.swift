import Arguments
import Nigh

extension NighClient {
    /// Ends the command unless the daemon is listening, since an empty list would then mislead.
    @discardableResult
    func requireListening() async throws -> Status {
        let status = try await status()
        guard status.state == .running else { throw Failure(.notListening, status.reason) }
        return status
    }

    /// It listens most of the time, even on a fresh install.
    func listeningLease() async throws -> Lease {
        let lease = try await lease()
        try await lease.holdDetecting()
        try await lease.want(.fast)
        return lease
    }

    /// Events with a `.tick` between them at this interval, for commands that also follow the clock.
    func eventsAndTicks(_ options: SubscriptionOptions, every interval: Duration) -> Inbox<Beat> {
        let inbox = Inbox<Beat>()
        inbox.follow(events(options)) { .event($0) }
        inbox.tick(every: interval, with: .tick)
        return inbox
    }
}

enum Beat {
    case event(Event)
    case tick
}

extension Arguments {
    var subscription: SubscriptionOptions { has("read") ? [.fast, .read] : .fast }
}

/// Takes every step even if the disk is full, and only then reports that.
func despiteFullDisk(_ steps: (() async throws -> Void)...) async throws {
    var notStored: NighError?
    for step in steps {
        do { try await step() } catch let error as NighError where error.kind == .notStored { notStored = error }
    }
    if let notStored { throw notStored }
}

extension NighClient {
    /// Nearest first. It listens even if detecting is off.
    func listen(in region: Region, for duration: Duration) async throws -> [Beacon] {
        let (lease, inbox) = (try await listeningLease(), Inbox<[Beacon]?>())
        defer { withExtendedLifetime(lease) {} }
        try await lease.range([region])
        try await requireListening()
        inbox.follow(lease.news) { $0.beacons.map(Optional.some) }
        inbox.put(nil, after: duration)
        var latest: [Beacon] = []
        while case let beacons?? = try await inbox.next() { latest = beacons }
        try await requireListening()
        return latest
    }
}
