import Linux
import Nigh
import Testing

private func projectFile(_ path: String) throws -> String {
    try Files.read(Files.directory(of: #filePath) + "../../" + path)
}

/// What is shipped beside the programs must agree with them.
@Suite struct DocumentTests {
    private func examples(in page: String, language: String) throws -> [String] {
        try projectFile("docs/" + page).split(separator: "```\(language)\n").dropFirst().map {
            String($0.split(separator: "```")[0])
        }
    }

    @Test(arguments: [("sh", ["sh"]), ("python", ["/usr/bin/python3", "-u"])])
    func theBusExamplePrintsAnArrival(language: String, interpreter: [String]) async throws {
        let world = try await World.running()
        let scripts = try examples(in: "bus-api.md", language: language)
        try #require(scripts.count == 1)
        let example = try Command(
            interpreter + ["-c", scripts[0]], environment: ["DBUS_SYSTEM_BUS_ADDRESS": world.bus.address])
        // It cannot say when it has begun to follow, so peers keep coming.
        var ids: [String] = []
        try await until("it prints one") {
            ids.append(try await world.add(.node).id)
            return example.status != nil || ids.contains { example.output.contains($0) }
        }
        #expect(example.status == nil, "\(example.errors)")
    }

    @Test func theBoardsExampleFollowsAChange() async throws {
        let world = try await World.fresh()
        let board = try await RunningBoard(in: world)
        let example = try Command(
            ["sh", "-c", examples(in: "board.md", language: "sh")[0]],
            environment: ["BOARD": board.url, "no_proxy": "*"])
        try await example.prints(String(world.add(.node).id.prefix(8)))
    }

    @Test func theConfigurationIsValidWithEveryCommentedLineInForce() async throws {
        let world = try await World()
        let texts = try ["configuration.md", "places.md", "deploy.md"].flatMap { try examples(in: $0, language: "ini") }
        for text in texts + [try projectFile("units/nighd.conf").replacing(/\n#(?=[A-Z\[])/, with: "\n")] {
            let check = try await Command([
                program("nighd"), "--check-config", "--config", world.write(text, to: "example"),
            ]).finished()
            #expect(check.status == 0, "\(check.errors)")
        }
        for text in try examples(in: "board.md", language: "ini") + [
            projectFile("units/board.conf").replacing(/\n#(?=[A-Z\[])/, with: "\n")
        ] {
            #expect(
                try await world.nighctl("board", "invite", "--config", world.write(text, to: "example")).output
                    .contains("[Office London]"))
        }
    }

    @Test func theInterfaceFileIsWhatTheDaemonAnswersAndTheManualNamesEachMember() async throws {
        let world = try await World.fresh()
        let words = [
            "busctl", "--address=" + world.bus.address, "introspect", "--xml-interface", BusAPI.name,
            BusAPI.path.description,
        ]
        let served = try await Command(words).finished().output.split(separator: "</interface>")[0]
        #expect(try projectFile("dbus-policy/org.nigh.Nigh1.Manager.xml").hasSuffix(served + "</interface>\n</node>\n"))
        let manual = try projectFile("docs/bus-api.md")
        #expect(
            served.matches(of: /<(?:method|signal|property) name="(\w+)"/).map(\.1).filter {
                !manual.contains("`" + $0)
            } == [])
    }

    @Test func thePackagesHaveTheProgramsVersion() async throws {
        #expect(try projectFile("debian/changelog").hasPrefix("nigh (\(nighVersion))"))
        #expect(try await Command([program("nighctl"), "--version"]).finished().output == "nighctl \(nighVersion)\n")
    }
}

/// In the real shells, with Tab.
@Suite(.enabled(if: ThisProcess.environment("NIGH_TEST_DESKTOP") != nil)) struct CompletionDesktopTests {
    @Test(arguments: [
        ("bash", ["bash", "--norc"], "source $DIR/_nighctl"),
        ("fish", ["fish", "--no-config"], "source $DIR/_nighctl"),
        ("zsh", ["zsh", "-f"], "fpath+=($DIR); autoload -U compinit; compinit -u -D"),
    ])
    func verbsOptionsAndFilesAreCompleted(shell: String, command: [String], loading: String) async throws {
        let folder = try TemporaryFolder()
        try Files.replace(
            folder.path + "/_nighctl",
            with: try await Command([program("nighctl"), "generate", shell]).finished().output)
        try Files.replace(folder.path + "/class.csv", with: "")
        let environment = ["DIR": folder.path, "HOME": folder.path, "PATH": program("") + ":/usr/bin:/bin"]
        let terminal = try await Terminal(
            ["env", "-u", "XDG_DATA_HOME"] + command, environment: environment, folder: folder.path)
        try await terminal.press(loading + "; cd $DIR; echo is' 'ready", "Enter")
        try await terminal.shows("is ready")
        for (typed, completed) in [
            ("att", "attendance"), ("board jo", "board join"), ("board join --pas", "board join --password-file"),
            ("attendance --roster cl", "attendance --roster class.csv"), ("roster enrol cl", "roster enrol class.csv"),
        ] {
            try await terminal.press("C-u", "nighctl " + typed, "Tab")
            try await terminal.shows("nighctl " + completed)
        }
    }
}
