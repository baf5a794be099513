import Arguments
import Linux
import Nigh

extension Verb {
    static let friendAdd = Verb(
        "friend add", "Add a friend: face to face, or with their invitation", operands: ["[INVITATION]"],
        options: [Option("as", value: "NAME", "Your own name for them")]
    ) { arguments in
        let client = try await NighClient()
        let invitation = arguments.operands.first
        let friend =
            if let invitation { NewFriend(invitation: invitation, label: arguments["as"]) } else {
                try await meet(through: client, as: arguments["as"])
            }
        let added = try await client.addFriends([friend])
        guard !arguments.wantsJSON else { return try say(json: added.map(\.fields)) }
        for person in added { try say("Added \(person.title).") }
        if invitation != nil {
            try explain(
                "You will see each other once they have added your invitation too:\n\(try await client.invitation())")
        }
        if try await client.status().visibility == .none {
            try say("To let friends see you, run: nighctl start --friends")
        }
    }

    static let friendInvite = Verb("friend invite", "Print your invitation, to send to someone far away") { arguments in
        let invitation = try await NighClient().invitation()
        try arguments.wantsJSON ? say(json: ["invitation": .string(invitation)]) : say(invitation)
        guard Output.standard.isTerminal, !arguments.wantsJSON else { return }
        try explain(
            "\nThey run `nighctl friend add` with it, and you with theirs. It holds your ID and name, and no secret.")
    }

    static let friendList = Verb("friend list", "List your friends") { arguments in
        let friends = try await NighClient().people().filter(\.isFriend)
        try say(friends, asJSON: arguments.wantsJSON, ifNone: "You have added no friends. Run: nighctl friend add")
    }

    static let friendRemove = change(
        "remove", "Hide from a friend, and erase all that is kept of them", done: "Removed"
    ) {
        try await $0.removeFriend($1)
    }
    static let friendMute = change("mute", "Show no notification for a friend", done: "Muted") {
        try await $0.setMuted(true, for: $1)
    }
    static let friendUnmute = change("unmute", "Show notifications for a friend again", done: "Unmuted") {
        try await $0.setMuted(false, for: $1)
    }

    private static func change(
        _ name: String, _ summary: String, done: String,
        _ act: @escaping @Sendable (NighClient, String) async throws -> Void
    ) -> Verb {
        Verb("friend " + name, summary, operands: ["PEER"]) { arguments in
            let (client, reference) = (try await NighClient(), PeerReference(arguments.operands[0]))
            guard let friend = try reference.find(among: try await client.people().filter(\.isFriend)) else {
                throw Failure(
                    .failed, "\(reference.text.quoted) is not a friend. To see who is, run: nighctl friend list")
            }
            try await act(client, friend.id)
            try arguments.wantsJSON ? say(json: ["id": .string(friend.id)]) : say("\(done) \(friend.title).")
        }
    }
}

private func meet(through client: NighClient, as label: String?) async throws -> NewFriend {
    let lease = try await client.listeningLease()
    defer { withExtendedLifetime(lease) {} }
    try await client.requireListening()
    warn(
        "Your friend must run `nighctl friend add` too. Waiting for them makes you visible to everyone.")
    let (code, person) = try await client.meet()
    warn("\nFound \(person.title)\n\n    \(code.prefix(3)) \(code.suffix(3))\n")
    guard try confirms("Does your friend's screen show the same code?") == true else {
        throw Failure(
            .failed, "Nobody was added. If the codes differed, try again while nobody else is adding a friend.")
    }
    guard label == nil, person.label == nil else { return NewFriend(invitation: person.invitation ?? "", label: label) }
    return NewFriend(invitation: person.invitation ?? "", label: try ask("Your name for them (Enter for none):"))
}
