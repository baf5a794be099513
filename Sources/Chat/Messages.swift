import FoundationEssentials
import Presence

// What a host and a guest say to each other, as JSON, on either carrier. docs/protocol.md tells the story.

/// The first message each way on a channel, and the only one that is not encrypted.
struct Greeting: Codable {
    let membership: Data
    let nonce: Data
}

struct Post: Codable, Equatable {
    static let byteLimit = 2_000

    /// Rises with each of the sender's posts.
    let counter: Int
    /// Milliseconds since 1970, by the sender's clock.
    let time: Int64
    let text: String
    var signature = Data()

    var signedBytes: [UInt8] { counter.bigEndianBytes(8) + time.bigEndianBytes(8) + text.utf8 }
}

/// One line of the room's history. The host numbers them, and everyone applies them in that order.
enum Entry: Codable {
    case said(by: String, post: Post)
    case joined(membership: Data, range: Proximity)
    case moved(id: String, range: Proximity)
    /// `missed` counts the messages that never reached them.
    case left(id: String, why: Departure, missed: Int)

    var post: Post? { if case .said(_, let post) = self { post } else { nil } }
}

enum HostMessage: Codable {
    struct Seated: Codable {
        let membership: Data
        let range: Proximity
    }

    /// Always over the radio. With a broker, all that follows goes through it.
    case offer(name: String, broker: String?, topic: String)
    /// The guest's history starts at the entry numbered `seat`.
    case welcome(seat: Int, members: [Seated])
    case entries(first: Int, list: [Entry])
    case dismissal(why: Dismissal)
}

struct GuestMessage: Codable {
    /// From the last welcome, if any.
    var seat: Int?
    /// The number of the first entry that the guest lacks.
    var next = 0
    var range: Proximity
    var posts: [Post] = []
    var departure: Departure?
}

extension Collection {
    /// As many as make a message that the radio carries in a second or so, and at least one.
    func batch(text: (Element) -> String?) -> [Element] {
        var room = 4_000
        let fitting = prefix { element in
            // JSON writes a control character as six bytes.
            room -= (text(element) ?? "").utf8.reduce(250) { $0 + ($1 < 32 ? 6 : 1) }
            return room >= 0
        }
        return Array(fitting.isEmpty ? prefix(1) : fitting)
    }
}
