import Arguments
import Identity
import Linux
import Nigh
import Presence

extension Verb {
    static let beacons = Verb(
        "beacons", "Listen briefly, and list the beacons that are heard", operands: ["[REGION]"],
        options: [Option("for", value: "TIME", "How long to listen; 4s if not given")]
    ) { arguments in
        let (region, duration) = (try arguments.region(operand: 0), try arguments.duration("for"))
        let beacons = try await NighClient().listen(in: region ?? .all, for: duration ?? .seconds(4))
        guard !arguments.wantsJSON else { return try say(json: beacons.map(\.fields)) }
        let rows = beacons.map { "\($0.measures)  \($0.id)" + ($0.format == .altBeacon ? " (altbeacon.org)" : "") }
        let heading = Style.bold("\(Peer.heading)  UUID/MAJOR/MINOR")
        try say(rows.isEmpty ? "No beacon was heard." : ([heading] + rows).joined(separator: "\n"))
    }

    static let beaconTransmit = Verb(
        "beacon transmit", "Be an iBeacon until Ctrl-C; with no BEACON, under a new UUID", operands: ["[BEACON]"],
        options: [
            Option("power", value: "DBM", "How loud it is at a metre; \(BeaconFrame.typicalPower) if not given"),
            Option("for", value: "TIME", "Stop after this long"),
        ]
    ) { arguments in
        let power = try arguments.value("power", "a level from -100 to -20 dBm") { Quantity($0)?.powerAtOneMetre }
        let duration = try arguments.duration("for")
        guard let id = BeaconID(in: try arguments.region(operand: 0) ?? Region(.random())) else {
            throw UsageError("A beacon is \(Region.examples).")
        }
        let (client, inbox) = (try await NighClient(), Inbox<Status>())
        let lease = try await client.lease()
        defer { withExtendedLifetime(lease) {} }
        try await lease.transmit(id, powerAtOneMetre: power)
        inbox.follow(lease.news) { _ in nil }
        inbox.follow(client.events(), as: \.status)
        let _: Never? = try await within(duration) {
            var last = ""
            while let status = try await inbox.next() {
                let trouble =
                    status.isBluetoothAvailable ? status.beaconFailure : "Waiting for Bluetooth. See: nighctl doctor"
                guard
                    let news = status.isTransmitting
                        ? "Sending \(id) until Ctrl-C. Anyone in range can hear it." : trouble,
                    exchange(&last, with: news) != news
                else { continue }
                try arguments.wantsJSON
                    ? say(json: ["region": .string(id.description), "transmitting": .bool(status.isTransmitting)])
                    : say(news.printable)
            }
            return nil
        }
    }
}

extension Arguments {
    func region(operand index: Int) throws(UsageError) -> Region? {
        guard let text = operands.dropFirst(index).first else { return nil }
        guard let region = Region(text) else { throw UsageError("\(text.quoted) is not \(Region.examples).") }
        return region
    }
}
