import INI
import Identity
import Linux
import MQTT

/// A laptop's membership of one board: the file that `board invite` prints, perhaps with a sign-in added.
public struct ReporterSettings: Sendable {
    public static var userFolder: String { UserFolders.configuration + "/reporter.conf.d" }
    public static var stateFolder: String { UserFolders.state + "/reporter" }
    public static let systemFolder = "/etc/nigh/reporter.conf.d"

    public let board: BoardAddress
    public let broker: Broker
    public let offices: [Office]

    let path: String

    /// One that came from someone else must not choose which of our files is sent to their broker.
    public static func requireNoPassword(in text: String, path: String) throws {
        if let entry = try INIFile(text: text, name: path).entries.first(where: { $0.heading.kind == "board" }) {
            throw entry.error("these are a board's own settings; join with what `nighctl board invite` prints")
        }
        guard let entry = try file(text: text, path: path).main?["PasswordFile"] else { return }
        throw entry.error("an invitation may not name a password file; remove this line, and give --password-file")
    }

    private static func file(text: String, path: String) throws -> OfficeFile {
        try OfficeFile(text: text, path: path, main: "Reporter", keys: ["Board"])
    }

    public init(text: String, path: String) throws {
        self.path = path
        let file = try Self.file(text: text, path: path)
        guard let main = file.main, let broker = try file.broker(), !file.offices.isEmpty else {
            throw INIError(
                file: path, "expected what `nighctl board invite` prints: [Reporter], a Broker= and an [Office NAME]")
        }
        board = try main.required("Board").parse(
            "the board's key, as `nighctl board invite` prints it", BoardAddress.init(text:))
        (self.broker, offices) = (broker, file.offices.filter { $0.region != nil })
    }

    /// The administrator's drop-ins, then the user's. Of two for one board, the later wins.
    public static func all() throws -> [ReporterSettings] {
        let paths = try [systemFolder, userFolder].flatMap(Files.dropIns)
        let all = try paths.map { try ReporterSettings(text: Files.read($0), path: $0) }
        return Array(Dictionary(all.map { ($0.board.text, $0) }) { _, later in later }.values)
    }

    public var userPath: String { "\(Self.userFolder)/board-\(board.topic).conf" }
    var statePath: String { "\(Self.stateFolder)/\(board.topic).json" }
}
