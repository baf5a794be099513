import Linux
import Nigh
import Presence
import Testing

/// A board for two offices behind a secure broker, and a laptop for each that has joined it. Nothing is started but
/// the daemons.
struct TwoOffices {
    static let beacons = [1, 2].map { BeaconID(Scheme.idCharacteristic, major: $0) }

    let broker: Mosquitto
    let server: World
    let laptops: [World]

    init(names: [String] = ["Desk 1", "Desk 2"]) async throws {
        (broker, server) = (try await Mosquitto(isSecure: true), try await World())
        laptops = [try await World.fresh(), try await World.fresh()]
        let rows =
            "\(names[0]),a+b&c=d?@example.org,\(try await laptops[0].id)\n\(names[1]),us@example.org,\(try await laptops[1].id)\n"
        try server.write("name,email,id\n" + rows + "Away,away@example.org,\n", to: "config/nigh/staff.csv")
        let offices = zip(["UK", "US"], Self.beacons).map {
            "[Office \($0)]\nBeacon=\(Region($1.uuid, major: $1.major))\nTimeZone=\(World.zone)\n"
        }
        let signIn = "User=staff\nPasswordFile=\(broker.passwordFile)\nCAFile=\(broker.certificate)\n"
        try server.write(
            "[Board]\nRoster=staff.csv\nBroker=\(broker.url)\n" + signIn + offices.joined(),
            to: "config/nigh/board.conf")
        let invitation = try server.write(try await server.nighctl("board", "invite").output, to: "invitation")
        for laptop in laptops {
            let join = try await laptop.spawn(["board", "join", invitation] + broker.signIn).finished()
            try #require(join.status == 0, "\(join.errors)")
        }
    }
}
