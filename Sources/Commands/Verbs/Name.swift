import Arguments
import Nigh

extension Verb {
    static let name = Verb(
        "name", "Show or set the name that this machine gives to peers", operands: ["[NAME]"],
        options: [Option("clear", "Give no name")]
    ) { arguments in
        let client = try await NighClient()
        if try arguments.changes(operand: 0) { try await client.setName(arguments.operands.first) }
        let name = try await client.status().name
        guard !arguments.wantsJSON else { return try say(json: ["name": .string(name ?? "")]) }
        try explain(
            name.map { "Your invitation says \($0.quoted), and so does this machine while it is visible to everyone." }
                ?? "This machine gives no name. To set one, run: nighctl name NAME")
    }

    static let label = Verb(
        "label", "Give a peer your own name for it, or list those you have named", operands: ["[PEER]", "[NAME]"],
        options: [Option("clear", "Remove its label and, unless it is a friend, its history")]
    ) { arguments in
        let client = try await NighClient()
        guard let reference = arguments.operands.first.map(PeerReference.init) else {
            guard !arguments.has("clear") else { throw UsageError("Say whose label to clear.") }
            let labelled = try await client.people().filter { $0.label != nil }
            return try say(
                labelled, asJSON: arguments.wantsJSON, ifNone: "No peer has a label. Run: nighctl label PEER NAME")
        }
        guard try arguments.changes(operand: 1) else { throw UsageError("Give a NAME, or --clear.") }
        let id = try await reference.identify(through: client)
        try await client.setLabel(arguments.operands.dropFirst().first, for: id)
        try say(
            try await client.people().filter { $0.id == id }, asJSON: arguments.wantsJSON,
            ifNone: "It has no label now.")
    }
}

extension Arguments {
    /// Whether a new value is given in this operand, or `--clear` in its place.
    fileprivate func changes(operand index: Int) throws(UsageError) -> Bool {
        guard operands.count <= index || !has("clear") else { throw UsageError("Give either a NAME or --clear.") }
        return operands.count > index || has("clear")
    }
}
