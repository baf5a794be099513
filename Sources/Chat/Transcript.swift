import FoundationEssentials
import Identity
import Presence

/// Who is in the room. Host and guests alike take each entry through this, so nobody believes the host unchecked.
struct Transcript {
    private struct Seat {
        let membership: Membership
        var member: Participant
        var counter = 0
    }

    let host: Membership

    private var seats: [String: Seat] = [:]

    init(host: Membership, seated: [HostMessage.Seated] = []) {
        self.host = host
        seat(host, range: .unknown)
        for each in seated { _ = apply(.joined(membership: each.membership, range: each.range)) }
    }

    var members: [Participant] { seats.values.map(\.member) }

    var guests: [HostMessage.Seated] {
        seats.values.filter { !$0.member.isHost }.map {
            .init(membership: Data($0.membership.bytes), range: $0.member.range)
        }
    }

    subscript(id: String) -> Participant? { seats[id]?.member }

    func post(_ text: String, counter: Int, time: Seconds, by key: SeatKey) -> Post {
        var post = Post(counter: counter, time: Int64(time * 1000), text: text)
        post.signature = Data(key.sign(post: post.signedBytes, to: host))
        return post
    }

    /// Nil for an entry that is forged, repeated or no news.
    mutating func apply(_ entry: Entry) -> ChatEvent? {
        switch entry {
        case .said(let id, let post):
            guard let seat = seats[id], post.counter > seat.counter, post.text.utf8.count <= Post.byteLimit,
                seat.membership.hasSaid(post.signedBytes, to: host, as: Array(post.signature))
            else { return nil }
            seats[id]?.counter = post.counter
            return .message(post.text, from: seat.member, time: Seconds(post.time) / 1000)
        case .joined(let bytes, let range):
            guard let membership = Membership(bytes: Array(bytes)), membership.room == host.room,
                seats[membership.id.text] == nil, seats.count <= RoomHost.brokerCapacity
            else { return nil }
            return .joined(seat(membership, range: range))
        case .moved(let id, let range):
            guard seats[id]?.member.range ?? range != range else { return nil }
            seats[id]?.member.range = range
            return self[id].map(ChatEvent.moved)
        case .left(let id, let why, let missed):
            return id == host.id.text
                ? nil : seats.removeValue(forKey: id).map { .left($0.member, why, missed: missed) }
        }
    }

    @discardableResult
    private mutating func seat(_ membership: Membership, range: Proximity) -> Participant {
        let member = Participant(
            id: membership.id.text, name: membership.name, isHost: membership == host, range: range)
        seats[member.id] = Seat(membership: membership, member: member)
        return member
    }
}

extension ChatEvent {
    /// Nil if the text may be said.
    public static func refusal(of text: String) -> ChatEvent? {
        text.utf8.count <= Post.byteLimit
            ? nil : .undelivered(text, reason: "Not sent, as a message has at most \(Post.byteLimit) bytes")
    }
}
