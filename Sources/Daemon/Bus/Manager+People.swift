import DBus
import Nigh
import Presence

/// The methods for names, friends and history.
extension Manager {
    func addPeopleMethods() {
        let people = node.people
        edit(BusAPI.setName) { contacts, arguments throws(NighError) in try contacts.setName(arguments[0].string ?? "")
        }
        edit(BusAPI.setLabel) { contacts, arguments throws(NighError) in
            try contacts.setLabel(arguments[1].string ?? "", for: arguments[0].peerID())
        }
        edit(BusAPI.setMuted) { contacts, arguments throws(NighError) in
            try contacts.setMuted(arguments[1] == .bool(true), for: arguments[0].peerID())
        }
        control(BusAPI.removeFriend) { node, arguments throws(NighError) in try node.removeFriend(arguments[0].peerID())
        }
        add(BusAPI.addFriends) { call, arguments throws(NighError) in
            let added = try people.change { contacts throws(NighError) in
                try contacts.addFriends(arguments[0].list.map(NewFriend.init))
            }
            call.reply(.list(added.map(\.fields)))
        }
        add(BusAPI.meet) { [node] call, arguments throws(NighError) in
            try node.meet(for: call.sender, timeout: arguments[0].timeout) { result in
                call.finish(result.map { [.string($0.code), .properties($0.person.fields)] }.mapError(\.onBus))
            }
        }
        add(BusAPI.getPeople) { call, _ in call.reply(.list(people.contacts.people.map(\.fields))) }
        add(BusAPI.getInvitation) { [node] call, _ throws(NighError) in call.reply(.string(try node.invitation().text))
        }
        add(BusAPI.getHistory) { call, arguments in
            let encounters = people.encounters(with: arguments[0].text, since: arguments[1].double ?? 0)
            call.reply(.array(of: Encounter.signature, encounters.map(\.structure)))
        }
        control(BusAPI.clearHistory) { _, arguments throws(NighError) in
            try people.eraseHistory { arguments[0].text ?? $0.id == $0.id }
        }
    }

    private func edit(_ method: Member, _ act: @escaping (inout Contacts, [Value]) throws(NighError) -> Void) {
        control(method) { node, arguments throws(NighError) in
            try node.people.change { contacts throws(NighError) in try act(&contacts, arguments) }
        }
    }
}
