import Linux
import Nigh

extension Verb {
    static let peers = Verb("peers", "List who is near, nearest first") { arguments in
        let client = try await NighClient()
        async let (peers, status) = (client.peers(), client.status())
        if arguments.wantsJSON {
            try say(json: try await peers.map(\.fields))
        } else if try await !peers.isEmpty {
            let rows = try await peers.map { "\($0.measures)  \($0.proofMark.padded(to: 8))  \($0.title)" }
            try say(([Style.bold("\(Peer.heading)  PROOF     PEER")] + rows).joined(separator: "\n"))
        } else if try await status.state == .running {
            try say("Nobody is near.")
        }
        guard try await status.state == .running else { throw Failure(.notListening, try await status.reason) }
    }
}
