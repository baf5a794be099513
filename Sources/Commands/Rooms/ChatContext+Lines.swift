import Chat
import DBus
import Linux
import Presence

/// A chat in a pipe.
extension ChatContext {
    func print(_ event: ChatEvent, asJSON: Bool) throws {
        if case .brokerOffered(let url) = event {
            guard try agrees(to: url) else {
                throw Failure(
                    .failed, "The room is on the broker \(url.quoted). To connect to it, add --broker and that address."
                )
            }
        } else if asJSON {
            try say(timed: fields(of: event))
        } else if case .message(let text, let sender, let time) = event {
            try say("\(Clocks.format(time, as: "%T")) \(title(of: sender)): \(text.printable)")
        } else if let remark = remark(on: event) {
            try say("\(Clocks.format(Clocks.wall, as: "%T")) * \(remark)")
        }
    }

    private func fields(of event: ChatEvent) -> Properties {
        func about(_ member: Participant, _ name: String, _ more: Properties = [:]) -> Properties {
            more.merging([
                "event": .string(name), "id": .string(member.id), "claimed_name": .string(member.name ?? ""),
                "label": .string(labels[member.id] ?? ""), "range": .string(member.range.rawValue),
                "own": .bool(member.id == ownID),
            ]) { $1 }
        }
        return switch event {
        case .entered(let room, let members):
            [
                "event": .string("entered"), "room": .string(room), "code": .string(code.description),
                "members": .strings(members.map(\.id).sorted()),
            ]
        case .away(let why): ["event": .string("away"), "reason": .string(why.rawValue)]
        case .message(let text, let sender, let time):
            about(sender, "message", ["text": .string(text), "time": .double(time)])
        case .joined(let member): about(member, "joined")
        case .moved(let member): about(member, "range")
        case .left(let member, let why, let missed):
            about(member, "left", ["reason": .string(why.rawValue), "missed": .int64(Int64(missed))])
        case .undelivered(let text, let reason):
            ["event": .string("undelivered"), "text": .string(text), "reason": .string(reason)]
        case .trouble(let trouble): ["event": .string("trouble"), "reason": .string(trouble ?? "")]
        case .brokerOffered: [:]
        }
    }
}
