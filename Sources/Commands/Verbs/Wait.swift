import Arguments
import Nigh
import Presence

extension Verb {
    static let wait = Verb(
        "wait", "Wait until a peer is near, or gone", operands: ["PEER"],
        options: [
            Option("range", value: "RANGE", "Count it as here only at this range or nearer: immediate, near or far"),
            Option("gone", "Wait until it is not here"),
            Option("timeout", value: "TIME", "Give up after this long, with exit status 3"), .read,
        ]
    ) { arguments in
        let range = try arguments.value("range", "immediate, near or far") { text in
            Proximity(rawValue: text.lowercased()).flatMap { $0 == .unknown ? nil : $0 }
        }
        guard !arguments.operands[0].isEmpty else { throw UsageError("PEER is empty.") }
        let goal = Goal(peer: PeerReference(arguments.operands[0]), range: range ?? .far, isGone: arguments.has("gone"))
        let timeout = try arguments.duration("timeout")
        let client = try await NighClient()
        guard let outcome = try await within(timeout, { try await goal.reach(client, arguments.subscription) }) else {
            try await client.requireListening()
            throw Failure(
                .timedOut, "Gave up on \"\(goal.peer.text)\" after \(String(duration: timeout?.seconds ?? 0)).")
        }
        switch outcome {
        case .event(let event): try arguments.wantsJSON ? say(json: event.fields) : say(event.line)
        case .absent:
            let fields = ["event": "absent", "id": goal.peer.text]
            try arguments.wantsJSON
                ? say(json: fields.mapValues { .string($0) })
                : say("No peer with the ID or name \(goal.peer.text.quoted) is near.")
        }
    }
}

private struct Goal {
    enum Outcome {
        case event(Event)
        case absent
    }

    /// Of the last minute. A daemon that has only just started has not had time to hear anyone.
    private static let listeningToBeSure: Seconds = 6

    let peer: PeerReference
    let range: Proximity
    let isGone: Bool

    func reach(_ client: NighClient, _ options: SubscriptionOptions) async throws -> Outcome? {
        // Refuses an ambiguous name before any one peer's arrival can answer to it.
        var known = try await peer.findID(through: client)
        var wasHeard = false
        var isListening = false
        let beats = client.eventsAndTicks(options, every: .milliseconds(250))
        while let beat = try await beats.next() {
            switch beat {
            case .event(let event):
                switch event.kind {
                case .state(let status):
                    guard status.state != .stopped else { throw Failure(.notListening, status.reason) }
                    if status.state == .blind { warn(status.reason.printable) }
                    isListening = status.state == .running
                case .place: break
                case .peer(_, let heard):
                    known = try known ?? peer.find(among: [heard])?.id
                    guard heard.id == known else { continue }
                    wasHeard = true
                    if (heard.range > range) == isGone { return .event(event) }
                }
            case .tick where isGone && isListening:
                guard try await client.status().activity?.scanDuty ?? 0 >= Self.listeningToBeSure / 60 else { continue }
                let peers = try await client.peers()
                let isListed = try known.map(peers.map(\.id).contains) ?? (peer.find(among: peers) != nil)
                if !isListed && !wasHeard { return .absent }
            case .tick: break
            }
        }
        return nil
    }
}
