import Linux
import Testing

/// A program in a tmux of its own.
final class Terminal {
    private let tmux: [String]

    init(_ words: [String], environment: [String: String], folder: String) async throws {
        tmux = ["tmux", "-u", "-f", "/dev/null", "-S", folder + "/tmux"]
        let start = tmux + ["new-session", "-d", "-x", "100", "-y", "16"] + words
        try await Command(start, environment: environment.merging(["LANG": "C.UTF-8", "NO_COLOR": ""]) { $1 })
            .finished()
    }

    convenience init(in world: World, _ words: String...) async throws {
        try await self.init([program("nighctl")] + words, environment: world.environment, folder: world.folder.path)
    }

    deinit { _ = try? Child(tmux + ["kill-server"], errors: "/dev/null").wait() }

    func press(_ keys: String...) async throws { try await Command(tmux + ["send-keys"] + keys).finished() }

    func resize(toColumns columns: Int) async throws {
        try await Command(tmux + ["resize-window", "-x", "\(columns)"]).finished()
    }

    func screen(withColours: Bool = false) async throws -> String {
        try await Command(tmux + ["capture-pane", "-p"] + (withColours ? ["-e", "-N"] : [])).finished().output
    }

    func shows(_ text: String, at place: SourceLocation = #_sourceLocation) async throws {
        try await until("the screen shows \(text)", at: place) { try await screen().contains(text) }
    }
}
