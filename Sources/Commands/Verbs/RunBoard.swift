import Arguments
import Board
import Linux
import Presence

extension Verb {
    static let board = Verb(
        "board", "Serve a web page of who is in",
        options: [
            Option("roster", value: "FILE", "List these people, and only count the rest"),
            Option("title", value: "TEXT", "The page's heading"),
            Option(
                "listen", value: "ADDRESS",
                "Instead of \(BoardSettings.standardEndpoint.text); any but loopback needs a token"),
            Option("token-file", value: "FILE", "Answer only those who have the token in this file"), .boardConfig,
            .systemBoard,
        ]
    ) { arguments in
        var settings = try arguments.boardSettings
        settings.endpoint =
            try arguments.value("listen", BoardSettings.endpointExamples) { Endpoint($0, standard: settings.endpoint) }
            ?? settings.endpoint
        settings.title = arguments["title"] ?? settings.title
        settings.rosterPath = arguments["roster"] ?? settings.rosterPath
        settings.tokenPath = arguments["token-file"] ?? settings.tokenPath
        let board = try await Board(settings)
        let advice = settings.tokenPath.map { "?token=TOKEN, with the token from \($0)" } ?? ""
        try arguments.wantsJSON ? say(json: ["url": .string(board.url)]) : say("The board is at \(board.url)\(advice)")
        try await board.run()
    }

    static let boardInvite = Verb(
        "board invite", "Print the file that laptops join this board with", options: [.boardConfig, .systemBoard]
    ) {
        arguments in
        let text = try arguments.boardSettings.invitation()
        try arguments.wantsJSON ? say(json: ["invitation": .string(text)]) : Output.standard.write(text)
    }
}

extension Option {
    fileprivate static let boardConfig = Option(
        "config", value: "FILE", "Read this instead of ~/.config/nigh/board.conf")
    fileprivate static let systemBoard = Option(
        "system", "Use nigh-board.service's /etc/nigh/board.conf and /var/lib/nigh-board")
}

extension Arguments {
    fileprivate var boardSettings: BoardSettings {
        get throws { try BoardSettings(path: self["config"], isSystem: has("system")) }
    }
}
