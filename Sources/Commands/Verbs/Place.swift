import Arguments
import Nigh
import Presence

extension Verb {
    static let placeAdd = Verb(
        "place add", "Name a region; with none given, that of the beacon that is near", operands: ["NAME", "[REGION]"],
        options: [
            Option("visibility", value: "WHO", "Be visible to everyone, friends or none while you are there"),
            Option("notify", "Show a notification on entering it"),
        ]
    ) { arguments in
        var place = try Place(arguments)
        let client = try await NighClient()
        if arguments.operands.count == 1 { place.region = try await client.onlyBeacon().id.description }
        let earlier = try await client.places().first { [name = place.name] in $0.name.lowercased() == name.lowercased()
        }
        try await client.setPlace(place)
        guard !arguments.wantsJSON else { return try say(json: place.fields) }
        try say("Added \(place.line)" + (earlier.map { "\nIt replaces \($0.line)" } ?? ""))
        if place.visibility == .everyone {
            try explain("Anyone who copies that beacon can make this machine visible to everyone.")
        }
        try await client.status().adviseIfNotDetecting()
    }

    static let placeList = Verb("place list", "List the places, and say which you are in") { arguments in
        let places = try await NighClient().places()
        guard !arguments.wantsJSON else { return try say(json: places.map(\.fields)) }
        let rows = places.map { ($0.isInside ? Style.green("here  ") : "      ") + $0.line }
        try say(rows.isEmpty ? "There are no places. Run: nighctl place add NAME" : rows.joined(separator: "\n"))
    }

    static let placeRemove = Verb("place remove", "Forget a place", operands: ["NAME"]) { arguments in
        try await NighClient().removePlace(named: arguments.operands[0])
        try arguments.wantsJSON ? say(json: ["place": .string(arguments.operands[0])]) : say("Removed.")
    }
}

extension Place {
    fileprivate init(_ arguments: Arguments) throws {
        self.init(
            name: arguments.operands[0], region: try arguments.region(operand: 1) ?? .all,
            visibility: try arguments.value("visibility", "everyone, friends or none") {
                Visibility(rawValue: $0.lowercased())
            },
            notifies: arguments.has("notify"))
    }

    var line: String {
        let remarks = [
            visibility.map { "visible to \($0)" }, notifies ? "notifies" : nil, isConfigured ? "from /etc/nigh" : nil,
        ]
        return ([Style.bold(name.printable) + " " + Style.faint("(\(region))")] + remarks.compactMap(\.self)).joined(
            separator: ", ")
    }
}

extension Status {
    func adviseIfNotDetecting() throws {
        if !isDetecting {
            try explain("Nigh is not listening, so this has no effect until you run: nighctl start --friends")
        }
    }
}

extension NighClient {

    fileprivate func onlyBeacon() async throws -> Beacon {
        let beacons = try await listen(in: .all, for: .seconds(4))
        guard let only = beacons.first, beacons.count == 1 else {
            let cause = beacons.isEmpty ? "No beacon was heard" : "\(beacons.count) beacons were heard"
            throw Failure(.failed, "\(cause), so give the REGION. To see those that are near, run: nighctl beacons")
        }
        return only
    }
}
