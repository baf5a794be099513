import Arguments
import Nigh
import Presence

extension Verb {
    static let toss = Verb(
        "toss", "Join a bouquet toss, or host one",
        options: [
            Option("host", "Count the guests in range, and throw at Enter"), Option("once", "End after one toss"),
            Option("notify", "Do not join now, but get a notification whenever a host appears"),
            Option("no-notify", "End those notifications"),
        ]
    ) { arguments in
        guard ["host", "notify", "no-notify"].count(where: arguments.has) <= 1 else {
            throw UsageError("Choose one of --host, --notify and --no-notify.")
        }
        let client = try await NighClient()
        guard !arguments.has("notify"), !arguments.has("no-notify") else {
            return try await setNotifying(arguments, through: client)
        }
        let lease = try await client.listeningLease()
        try await client.requireListening()
        warn(
            arguments.has("host")
                ? "Anyone in range can hear that a toss is on, but not whose. Enter throws."
                : "While a host is near, this sends a random number that anyone in range can hear, but not your ID or name."
        )
        var party = try Party(client: client, lease: lease, isJSON: arguments.wantsJSON, isOnce: arguments.has("once"))
        defer { party.close() }
        try await arguments.has("host") ? party.host() : party.join()
    }
}

private func setNotifying(_ arguments: Arguments, through client: NighClient) async throws {
    let (place, isOn) = (
        Place(name: "Bouquet toss", region: Bouquet.waitingHost, notifies: true), arguments.has("notify")
    )
    if isOn {
        try await client.setPlace(place)
    } else if try await client.places().contains(where: { $0.name == place.name }) {
        try await client.removePlace(named: place.name)
    }
    guard !arguments.wantsJSON else { return try say(json: ["notify": .bool(isOn)]) }
    try say(isOn ? "You will be notified when a host appears." : "You will not be notified of tosses.")
    if isOn { try await client.status().adviseIfNotDetecting() }
}
