import Arguments
import FoundationEssentials
import Linux
import Nigh
import Presence

extension Verb {
    static let friendExport = Verb("friend export", "Print your friends as a file that `friend import` reads") { _ in
        let client = try await NighClient()
        let friends = try await client.people().compactMap { person in
            person.invitation.map { FriendFile.Friend(invitation: $0, label: person.label, muted: person.isMuted) }
        }
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.prettyPrinted, .sortedKeys]
        let file = FriendFile(version: FriendFile.currentVersion, owner: try await client.status().id, friends: friends)
        try say(String(decoding: try encoder.encode(file), as: UTF8.self))
    }

    static let friendImport = Verb("friend import", "Add the friends in an exported file", operands: ["FILE"]) {
        arguments in
        let (file, client) = (try FriendFile(contentsOf: arguments.operands[0]), try await NighClient())
        let added = try await client.addFriends(
            file.friends.map { NewFriend(invitation: $0.invitation, label: $0.label, isMuted: $0.muted) })
        try say(added, asJSON: arguments.wantsJSON, ifNone: "The file has no friends in it.")
        guard !added.isEmpty, let owner = file.owner, try await client.status().id != owner else { return }
        warn(
            "They know you by another machine's ID. Send them this one's invitation: nighctl friend invite")
    }
}

private struct FriendFile: Codable {
    struct Friend: Codable {
        let invitation: String
        let label: String?
        let muted: Bool?
    }

    static let currentVersion = 1

    let version: Int
    let owner: String?
    let friends: [Friend]
}

extension FriendFile {
    init(contentsOf path: String) throws {
        struct Header: Decodable { let version: Int }
        struct Ignored: Decodable { init(from _: any Decoder) {} }
        struct Keys: Decodable { let friends: [[String: Ignored]] }
        let data = Data(try Files.read(path == "-" ? "/dev/stdin" : path).utf8)
        do {
            let version = try JSONDecoder().decode(Header.self, from: data).version
            guard version == Self.currentVersion else {
                throw Failure(
                    .failed,
                    "\(path) is in format \(version), and this nighctl reads only format \(Self.currentVersion).")
            }
            self = try JSONDecoder().decode(Self.self, from: data)
            // A misspelt key would lose a label, or unmute someone, without a word.
            let known = ["invitation", "label", "muted"]
            for (index, friend) in try JSONDecoder().decode(Keys.self, from: data).friends.enumerated() {
                guard let key = friend.keys.filter({ !known.contains($0) }).min() else { continue }
                let hint = suggestion(for: key, among: known)
                throw Failure(.failed, "In \(path), friend \(index + 1) has the unknown key \(key.quoted).\(hint)")
            }
        } catch let error as DecodingError {
            throw Failure(.failed, "\(path) is not as `nighctl friend export` writes it: \(error.cause).")
        }
    }
}

extension DecodingError {
    fileprivate var cause: String {
        func place(_ context: Context) -> String {
            context.codingPath.map { $0.intValue.map { "\($0 + 1)" } ?? $0.stringValue }.joined(separator: " → ")
        }
        return switch self {
        case .keyNotFound(let key, let context):
            "\"\(key.stringValue)\" is missing" + (context.codingPath.isEmpty ? "" : " in " + place(context))
        case .typeMismatch(_, let context), .valueNotFound(_, let context):
            "\(context.codingPath.isEmpty ? "its top level" : place(context)) has the wrong kind of value"
        default: "it is not JSON"
        }
    }
}
