import GLib
import INI
import Identity
import Linux
import MQTT
import Presence

public struct BoardError: Error, CustomStringConvertible {
    public let description: String

    init(_ description: String) { self.description = description }
}

/// board.conf, and the folder in which a board keeps its key and its day.
public struct BoardSettings {
    public static let standardEndpoint = Endpoint(host: "127.0.0.1", port: 8377)
    public static let endpointExamples = "an address and a port, such as 0.0.0.0:8377 or [::1]:8377"

    public var title = "Who's in"
    public var endpoint = standardEndpoint
    public var rosterPath: String?
    public var tokenPath: String?

    let offices: [Office]
    let stateFolder: String

    private static let shortestToken = 16

    private let file: OfficeFile
    private let path: String

    /// Only a file that was not asked for by name may be missing.
    public init(path given: String?, isSystem: Bool) throws {
        path = given ?? (isSystem ? "/etc/nigh" : UserFolders.configuration) + "/board.conf"
        stateFolder = isSystem ? "/var/lib/nigh-board" : UserFolders.state + "/board"
        let text = given == nil ? try Files.readIfPresent(path) ?? "" : try Files.read(path)
        file = try OfficeFile(text: text, path: path, main: "Board", keys: ["Title", "Listen", "Roster", "TokenFile"])
        offices = file.offices.isEmpty ? [Office(name: "This office", zone: Zone(), isLocal: true)] : file.offices
        (rosterPath, tokenPath) = (try file.path("Roster"), try file.path("TokenFile"))
        title = try file.main?["Title"]?.optional("a title") { $0 } ?? title
        endpoint =
            try file.main?["Listen"]?.optional(Self.endpointExamples) { Endpoint($0, standard: Self.standardEndpoint) }
            ?? endpoint
        if try file.brokerAddress() == nil, let remote = offices.first(where: { !$0.isLocal }) {
            throw INIError(
                file: path, "nothing can report \(remote.name): give [Board] a Broker=, or the office Local=yes")
        }
    }

    func broker() throws -> Broker? { try file.broker() }

    func token() throws -> String? {
        let advice = "To make one: (umask 077; head -c 24 /dev/urandom | basenc --base64url > board.token)"
        guard let token = try tokenPath.map(Files.readSecret) else {
            guard !Endpoint.isLoopback(endpoint.host) else { return nil }
            throw BoardError(
                "Other machines can reach \(endpoint.text), so it needs --token-file or TokenFile=. \(advice)")
        }
        guard token.count >= Self.shortestToken,
            token.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "-_.~=/".contains($0)) })
        else {
            throw BoardError(
                "A token has \(Self.shortestToken) or more letters, digits and -_.~=/, and nothing else. \(advice)")
        }
        return token
    }

    func key() throws -> NodeKey {
        let path = stateFolder + "/key.json"
        if let stored = try StoredKey.load(from: path) { return try stored.key(in: path) }
        let key = NodeKey()
        try StoredKey(key).store(at: path)
        return key
    }

    /// The file that laptops join with. It holds no password.
    public func invitation() throws -> String {
        let reported = offices.compactMap { office in office.region.map { (office, $0) } }
        guard let broker = try file.brokerAddress(), !reported.isEmpty else {
            throw BoardError(
                "Laptops need a broker and a beacon: give \(path) a Broker=, and an [Office NAME] with Beacon= and TimeZone=."
            )
        }
        return "[Reporter]\nBoard=\(BoardKey(try key()).address.text)\nBroker=\(broker.url)\n"
            + reported.map { "\n[Office \($0.name)]\nBeacon=\($1)\nTimeZone=\($0.zone.name)\n" }.joined()
    }
}
