import Arguments
import Nigh

extension Verb {
    static let pause = Verb(
        "pause", "Go off the air for a while, and come back unaided",
        options: [Option("for", value: "TIME", "How long; 1h if not given")]
    ) { arguments in
        let duration = try arguments.duration("for") ?? .seconds(3600)
        let client = try await NighClient()
        try await client.pause(for: duration)
        let status = try await client.status()
        try arguments.wantsJSON ? say(json: status.fields) : say(status.reason)
    }
}
