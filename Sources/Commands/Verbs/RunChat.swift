import Arguments
import Chat
import Curses
import Linux
import MQTT
import Nigh
import Presence

extension Verb {
    static let chat = Verb(
        "chat", "Join the room that is near, or host one", operands: ["[ROOM]"],
        options: [
            Option("host", value: "NAME", "Open a room of this name"),
            Option("name", value: "NAME", "What the room calls you, instead of this machine's name"),
            Option("broker", value: "URL", "Carry a large room over MQTT; for a guest, agree to that broker"),
            Option("stay", "In a pipe, stay after the input ends"),
        ] + Option.signIn
    ) { arguments in
        guard !arguments.has("host") || arguments.operands.isEmpty else {
            throw UsageError("Give either a ROOM to join, or --host NAME.")
        }
        let (roomName, givenName) = (try arguments.name("host"), try arguments.name("name"))
        let broker = try arguments.value("broker", Broker.examples, Broker.init(url:)).map(arguments.signIn)
        let client = try await NighClient()
        let lease = try await client.listeningLease()
        let status = try await client.requireListening()
        let name = givenName ?? status.name
        let audience = roomName == nil ? "While you knock, anyone in range" : "Anyone who knocks"
        warn(
            "\(audience) can see \(status.exposure).\(givenName.map { " The room calls you \($0.quoted)." } ?? "")")
        var conversation =
            if let roomName {
                try await Conversation(hosting: roomName, as: name, on: broker, through: client, lease: lease)
            } else {
                try await Conversation(
                    joining: client.chooseRoom(called: arguments.operands.first), as: name, through: client,
                    lease: lease)
            }
        let labels = Dictionary(try await client.people().compactMap { person in person.label.map { (person.id, $0) } })
        { $1 }
        let context = ChatContext(
            code: conversation.code, ownID: status.id, labels: labels, broker: broker, signIn: arguments.signIn,
            perform: conversation.perform)
        onTermination { context.perform(.leave) }
        do {
            guard !arguments.wantsJSON, Screen.isAvailable else {
                return try await conversation.run(lines: nextLine, stays: arguments.has("stay")) {
                    try context.print($0, asJSON: arguments.wantsJSON)
                }
            }
            let window = try ChatWindow(context)
            defer { window.close() }
            try await conversation.run(show: window.show)
        } catch let dismissal as Dismissal {
            switch dismissal {
            case .closed: warn("The host has closed the room.")
            case .full:
                throw Failure(
                    .failed,
                    "The room is full. Over Bluetooth it holds \(RoomHost.radioCapacity) guests; with --broker its host can have more."
                )
            case .removed: throw Failure(.notAllowed, "The host has removed you from the room.")
            }
        }
    }
}

extension Arguments {

    fileprivate func name(_ option: String) throws(UsageError) -> String? {
        try value(option, "a name of at most \(Limits.textBytes) bytes") { text in
            text.utf8.count <= Limits.textBytes && text == text.printable && !text.allSatisfy(\.isWhitespace)
                ? text : nil
        }
    }
}

extension NighClient {
    /// Waits until there is one, and then long enough to hear any other.
    fileprivate func chooseRoom(called wanted: String?) async throws -> RoomCode {
        warn(
            "Looking for \(wanted.map { "the room " + $0.quoted } ?? "a room"). To open one, run: nighctl chat --host NAME"
        )
        var (rooms, hasHinted) = ([Beacon](), false)
        while rooms.isEmpty {
            let heard = try await listen(in: Region(RoomCode.uuid), for: .seconds(3))
            rooms = heard.filter { wanted.map(RoomCode($0.id).answers) ?? true }
            if rooms.isEmpty && !heard.isEmpty && !exchange(&hasHinted, with: true) {
                warn("A room with another name is near. Check the spelling, or run plain: nighctl chat")
            }
        }
        guard rooms.count > 1 else { return RoomCode(rooms[0].id) }
        let list = rooms.enumerated().map {
            "  \($0 + 1). \(RoomCode($1.id))  \($1.range), about \(String(metres: $1.distance))"
        }
        warn("Several rooms are near. Each host's screen shows its code.\n" + list.joined(separator: "\n"))
        while Screen.isAvailable, let answer = try ask("Which? Its number here, its code or its name:") {
            let fitting = rooms.enumerated().filter { answer == "\($0 + 1)" || RoomCode($1.id).answers(to: answer) }
            if fitting.count == 1 { return RoomCode(fitting[0].element.id) }
        }
        throw UsageError("Say which, by its name or its code: nighctl chat ROOM")
    }
}
