import Arguments
import Nigh
import Presence

extension Verb {
    static let start = Verb(
        "start", "Look for peers, and let them see this machine",
        options: [
            Option("everyone", "Be visible to everyone; the default, unless you last chose --friends"),
            Option("friends", "Be visible to friends only"),
            Option("hidden", "Look for peers, but send nothing"),
            Option("for", value: "TIME", "Go back to the earlier visibility after this long"),
        ]
    ) { arguments in
        let choices: [String: Visibility] = ["everyone": .everyone, "friends": .friends, "hidden": .none]
        let chosen = choices.filter { arguments.has($0.key) }
        guard chosen.count <= 1 else {
            throw UsageError("Choose one of --\(chosen.keys.sorted().joined(separator: " and --")).")
        }
        let duration = try arguments.duration("for")
        let visibility = chosen.first?.value ?? duration.map { _ in .everyone }
        let client = try await NighClient()
        let wasDetecting = try await client.status().isDetecting
        try await despiteFullDisk(
            {
                if let visibility { try await client.setVisibility(visibility, for: duration) }
            }, client.resume,
            {
                // The end of a pause brings back just what there was, even if that was `--hidden`.
                let now = try await client.status()
                let hasResumed = now.isDetecting && !wasDetecting
                if visibility == nil && now.chosenVisibility == .none && !hasResumed {
                    try await client.startBroadcasting()
                }
            },
            client.startDetecting)

        let status = try await client.settledStatus()
        guard !arguments.wantsJSON else { return try say(json: status.fields) }
        try explain(status.disclosure)
        for place in try await client.places() where duration == nil && visibility != Visibility.none {
            if let own = place.visibility { try explain("At \(place.name.printable) the visibility is \(own).") }
        }
        if let duration { try explain("In \(String(duration: duration.seconds)) the earlier visibility comes back.") }
        if status.state != .running {
            try explain(status.reason.printable)
        } else if status.visibility != .none && !status.isOnAir {
            try explain(status.onAirReason.printable)
        }
        try say("To see who is near, run: nighctl watch    To go off the air: nighctl stop")
    }
}

extension NighClient {
    /// Gives the advert a moment to go up, so that a script may rely on being visible once `start` returns.
    fileprivate func settledStatus() async throws -> Status {
        _ = try await within(.seconds(5)) {
            try await self.events().contains { event in
                guard case .state(let status) = event.kind else { return false }
                return status.isOnAir || status.visibility == .none || !status.isBluetoothAvailable
            }
        }
        return try await status()
    }
}

extension Status {
    /// What a link shows to the device at its other end.
    var exposure: String {
        "this machine's ID\(name.map { ", its name " + $0.quoted } ?? "") and its permanent Bluetooth address and name"
    }

    fileprivate var disclosure: String {
        switch visibility {
        case .everyone:
            """
            Nigh is on. Anyone within Bluetooth range can now see:
              - this machine's ID, \(id.printable)\(name.map { ", and the name " + $0.quoted } ?? "")
              - its permanent Bluetooth address, and its Bluetooth name, which is usually the host name
              - roughly how far away it is
            """
        case .friends:
            "Nigh is on, for friends only. Others can see that a Nigh node is near, but not which: it sends changing"
                + " tokens from a changing address, and opens no connection."
        case .none:
            "Nigh is on, and hidden: it sends no advert and opens no connection, so it lists only peers that it knows"
                + " or that announce their ID."
        }
    }
}
