import Linux
import Nigh

extension Verb {
    static let watch = Verb("watch", "Follow who comes, moves and goes", options: [.read]) { arguments in
        let client = try await NighClient()
        guard arguments.wantsJSON || !Output.standard.isTerminal else {
            return try await LiveView.run(client, options: arguments.subscription)
        }
        for try await event in client.events(arguments.subscription) {
            try arguments.wantsJSON ? say(json: event.fields) : say(event.line)
        }
    }
}

extension Event {
    var line: String {
        let news =
            switch kind {
            case .state(let status): "state    \(status.summary)".printable
            case .place(let place): "\(place.change.padded(to: 8)) \(place.line)"
            case .peer(let change, let peer):
                "\(change.rawValue.padded(to: 8)) \(peer.measures)  \(peer.proofMark.padded(to: 8))  \(peer.title)"
            }
        return Clocks.format(time, as: "%T ") + news
    }
}
