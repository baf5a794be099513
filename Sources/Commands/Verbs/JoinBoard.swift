import Arguments
import Board
import Linux
import Nigh
import Presence

extension Verb {
    static let boardJoin = Verb(
        "board join", "Report to a board when you are at one of its offices", operands: ["FILE"], options: Option.signIn
    ) { arguments in
        let path = arguments.operands[0]
        let signIn =
            [("User", arguments["user"])]
            + [("PasswordFile", "password-file"), ("CAFile", "ca-file")].map { ($0, arguments[$1].map(Files.resolve)) }
        let lines = signIn.compactMap { key, value in value.map { "\(key)=\"\($0.printable)\"\n" } }
        let invitation = try Files.read(path == "-" ? "/dev/stdin" : path)
        try ReporterSettings.requireNoPassword(in: invitation, path: path)
        let text = invitation + (lines.isEmpty ? "" : "\n[Reporter]\n" + lines.joined())
        let settings = try ReporterSettings(text: text, path: path)
        // From its new home, so that a relative path in it fails now and not in the background.
        _ = try ReporterSettings(text: text, path: settings.userPath)
        try await NighClient().startDetecting()
        try Files.makeDirectory(ReporterSettings.userFolder)
        try Files.replace(settings.userPath, with: text)
        let isRunning = restartReporter()
        guard !arguments.wantsJSON else {
            return try say(json: ["path": .string(settings.userPath), "running": .bool(isRunning)])
        }
        let offices = settings.offices.map(\.name).joined(separator: " or ")
        try explain(
            "Joined. While you are at \(offices), the board is told this machine's ID and the times, through \(settings.broker.url)."
        )
        try explain(
            "Nigh now listens; what it sends over Bluetooth is as before. To stop reporting, run: nighctl board leave")
        if !isRunning {
            try explain("nigh-reporter.service could not be started, so run this yourself: nighctl board report")
        }
    }

    static let boardLeave = Verb("board leave", "Stop reporting to the boards that you joined") { arguments in
        let joined = try Files.dropIns(in: ReporterSettings.userFolder)
        for path in joined + (try Files.entries(of: ReporterSettings.stateFolder)) { try Files.remove(path) }
        _ = restartReporter()
        guard !arguments.wantsJSON else { return try say(json: ["left": .int64(Int64(joined.count))]) }
        try explain(
            joined.isEmpty
                ? "You had joined no board."
                : "Left. What the board has of today goes at its midnight. Nigh listens until you run: nighctl stop")
        if try !Files.dropIns(in: ReporterSettings.systemFolder).isEmpty {
            try explain("The boards in \(ReporterSettings.systemFolder) are your administrator's, and are still told.")
        }
    }

    static let boardReport = Verb(
        "board report", "Report to the boards that were joined; nigh-reporter.service runs this"
    ) { _ in
        let boards = try ReporterSettings.all()
        guard !boards.isEmpty else {
            return warn("No board has been joined. Run: nighctl board join FILE")
        }
        try await withThrowingDiscardingTaskGroup { group in
            for settings in boards {
                group.addTask {
                    var reporter = try await Reporter(settings)
                    try await reporter.run()
                }
            }
        }
    }
}

/// The unit follows the system's daemon, so it is left alone while another bus is in use.
private func restartReporter() -> Bool {
    ThisProcess.environment("NIGH_BUS") == nil
        && (try? Child(["systemctl", "--user", "restart", "nigh-reporter.service"], errors: "/dev/null").wait()) == 0
}
