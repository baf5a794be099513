import Chat
import MQTT
import Nigh
import Presence

/// What a chat needs both on a screen and in a pipe: whom to call what, and how to word events.
struct ChatContext: Sendable {
    let code: RoomCode
    let ownID: String
    let labels: [String: String]
    /// The one that the user named.
    let broker: Broker?
    let signIn: @Sendable (Broker) throws -> Broker
    let perform: @Sendable (Conversation.Command) -> Void

    /// A label stands bare. Any other name comes after the start of the ID, so that none can pass for another.
    func title(of member: Participant) -> String {
        if member.id == ownID { return "you" }
        return labels[member.id]?.printable ?? "[\(member.id.prefix(8))]"
            + (member.name.map { " " + String($0.prefix(24)).printable } ?? "")
    }

    /// For the list of members, which shows the ID beside it.
    func name(of member: Participant) -> String {
        member.id == ownID ? "you" : (labels[member.id] ?? member.name?.quoted ?? "no name").printable
    }

    /// Whether the user has agreed to this broker already.
    func agrees(to url: String) throws -> Bool {
        guard let broker else { return false }
        guard Broker(url: url)?.url == broker.url else {
            throw Failure(.failed, "The room is on \(url.quoted), and not on \(broker.url).")
        }
        perform(.allowBroker(broker))
        return true
    }

    /// For all but a message.
    func remark(on event: ChatEvent) -> String? {
        switch event {
        case .entered(let room, let members):
            let isHost = members.contains { $0.isHost && $0.id == ownID }
            let others = members.filter { $0.id != ownID }.map(title).sorted()
            return isHost
                ? "The room \(room.quoted) is open, with the code \(code). Guests run: nighctl chat"
                : "You are in \(room.quoted), with \(others.count > 8 ? "\(others.count) others" : others.joined(separator: ", "))."
        case .away(let why):
            return (why == .outOfRange ? "You are out of range." : "The host does not answer.")
                + " You rejoin when you can."
        case .joined(let member): return "\(title(of: member)) joined, \(member.range)."
        case .moved(let member): return "\(title(of: member)) \(member.id == ownID ? "are" : "is") now \(member.range)."
        case .left(let member, let why, let missed):
            let how: [Departure: String] = [
                .outOfRange: "went out of range", .lost: "lost touch", .removed: "was removed",
            ]
            return
                "\(title(of: member)) \(how[why] ?? "left")\(missed > 0 ? ", and may have missed the last \(missed == 1 ? "message" : "\(missed) messages")" : "")."
        case .undelivered(let text, let reason): return "\(reason): \(String(text.prefix(60)).quoted)"
        case .trouble(let trouble): return trouble?.printable
        case .message, .brokerOffered: return nil
        }
    }

}
