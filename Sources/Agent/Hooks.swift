import Linux
import Nigh
import Presence

/// Runs the user's programs for each piece of news, one after another, so that they see it in order.
struct Hooks {
    /// One that hangs must not hold up the rest for ever.
    private static let timeLimit: Seconds = 30
    private static let backlog = 1_000

    private let queue: AsyncStream<[String: String]>.Continuation

    init(folder: String) {
        let (stream, queue) = AsyncStream.makeStream(
            of: [String: String].self, bufferingPolicy: .bufferingNewest(Self.backlog))
        self.queue = queue
        Task {
            for await news in stream {
                // Editors leave backups that are as executable as the hook was.
                for hook in (try? Files.entries(of: folder)) ?? [] where Files.isProgram(hook) && !hook.hasSuffix("~") {
                    await Self.run(hook, for: news)
                }
            }
        }
    }

    func tell(_ news: [[String: String]]) {
        for item in news { queue.yield(item) }
    }

    private static func run(_ hook: String, for environment: [String: String]) async {
        do {
            let (child, deadline) = (try Child([hook], environment: environment), Clocks.uptime + timeLimit)
            while child.exitStatus == nil && Clocks.uptime < deadline { try await Task.sleep(for: .milliseconds(20)) }
            guard let status = child.exitStatus else {
                child.send(.kill)
                return Output.error.note("\(hook) was ended after \(String(duration: timeLimit)).")
            }
            if status != 0 { Output.error.note("\(hook) ended with status \(status).") }
        } catch {
            Output.error.note("\(error). A script needs a #! line, and Unix line ends.")
        }
    }
}

extension Company.News {
    var hookEnvironment: [String: String] {
        [
            "NIGH_EVENT": change.rawValue, "NIGH_PEER": peer.id.printable, "NIGH_LABEL": peer.label ?? "",
            "NIGH_CLAIMED_NAME": peer.claimedName?.printable ?? "", "NIGH_RANGE": peer.range.rawValue,
            "NIGH_RSSI": "\(peer.rssi)", "NIGH_DISTANCE": "\(peer.distance)",
            "NIGH_VERIFIED": peer.isVerified ? "yes" : "no", "NIGH_FRIEND": peer.isFriend ? "yes" : "no",
        ]
    }
}

extension Place {
    var hookEnvironment: [String: String] { ["NIGH_EVENT": change, "NIGH_PLACE": name.printable] }
}
