import Identity
import Nigh
import Presence

/// The rules for names, labels and friends. A change that is refused changes nothing.
struct Contacts {
    private(set) var stored: StoredPeople
    private(set) var friendships: [PeerID: Friendship]
    private let key: NodeKey

    init(_ stored: StoredPeople, key: NodeKey) {
        (self.stored, self.key) = (stored, key)
        friendships = stored.contacts.compactMapValues { $0.invitation.flatMap { Friendship(of: key, with: $0) } }
    }

    subscript(id: PeerID) -> Contact? { stored.contacts[id] }

    var invitation: Invitation { Invitation(of: key, name: stored.name) }

    var people: [Person] {
        stored.contacts.map { Person($0, $1) }.sorted {
            ($0.label?.lowercased() ?? "~", $0.id) < ($1.label?.lowercased() ?? "~", $1.id)
        }
    }

    mutating func setName(_ name: String) throws(NighError) { stored.name = try Self.tidy(name, as: "A name") }

    mutating func setLabel(_ text: String, for id: PeerID) throws(NighError) {
        var contact = self[id] ?? Contact()
        contact.label = try Self.tidy(text, as: "A label")
        try replace([id: contact])
    }

    mutating func addFriends(_ friends: [NewFriend]) throws(NighError) -> [Person] {
        let tooMany = NighError(.limitExceeded, "Nigh keeps at most \(Limits.friends) friends.")
        guard friends.count <= Limits.friends else { throw tooMany }
        var (changed, allFriendships, ids) = ([PeerID: Contact](), friendships, [PeerID]())
        for (number, friend) in friends.enumerated() {
            let which = friends.count == 1 ? "That" : "Number \(number + 1)"
            let invitation = Invitation(text: friend.invitation)
            guard invitation?.id != key.id else {
                throw NighError(
                    .invalidArgument, "\(which) is your own invitation. Give it to your friend, and add theirs.")
            }
            guard let invitation, let friendship = Friendship(of: key, with: invitation) else {
                throw NighError(
                    .invalidArgument,
                    "\(which) is not an invitation, or is cut short or mistyped. One starts with nigh1-.")
            }
            var contact = changed[friendship.id] ?? self[friendship.id] ?? Contact()
            (contact.invitation, contact.isMuted) = (invitation, friend.isMuted ?? contact.isMuted)
            contact.label =
                try Self.tidy(
                    friend.label ?? "", as: friends.count == 1 ? "A label" : "The label of number \(number + 1)")
                ?? contact.label
            (changed[friendship.id], allFriendships[friendship.id]) = (contact, friendship)
            ids.append(friendship.id)
        }
        guard allFriendships.count <= Limits.friends else { throw tooMany }
        try replace(changed)
        friendships = allFriendships
        return ids.compactMap { id in self[id].map { Person(id, $0) } }
    }

    mutating func removeFriend(_ id: PeerID) throws(NighError) {
        try requireFriend(id)
        (stored.contacts[id], friendships[id]) = (nil, nil)
    }

    mutating func setMuted(_ isMuted: Bool, for id: PeerID) throws(NighError) {
        try requireFriend(id)
        stored.contacts[id]?.isMuted = isMuted
    }

    /// Returns whether that is news.
    mutating func rememberAddress(in report: PeerReport) -> Bool {
        guard let contact = self[report.claim.id], let address = report.address,
            (address, report.claim) != (contact.address, contact.claim)
        else { return false }
        stored.contacts[report.claim.id]?.address = address
        stored.contacts[report.claim.id]?.claim = report.claim
        return true
    }

    private func requireFriend(_ id: PeerID) throws(NighError) {
        guard self[id]?.invitation == nil else { return }
        throw NighError(.invalidArgument, "That peer is not a friend. To see who is, run: nighctl friend list")
    }

    private mutating func replace(_ changed: [PeerID: Contact]) throws(NighError) {
        let all = stored.contacts.merging(changed) { _, new in new }.filter { $1.label != nil || $1.invitation != nil }
        guard all.count <= Limits.contacts else {
            throw NighError(.limitExceeded, "Nigh keeps at most \(Limits.contacts) friends and labelled peers.")
        }
        var labels: Set<String> = []
        for case let label? in all.values.map(\.label) where !labels.insert(label.lowercased()).inserted {
            throw NighError(.invalidArgument, "Another peer already has the label \"\(label)\".")
        }
        stored.contacts = all
    }

    /// Nil for no name at all.
    static func tidy(_ text: String, as subject: String) throws(NighError) -> String? {
        let name = text.squeezed
        guard name.utf8.count <= Limits.textBytes, name == name.printable else {
            throw NighError(
                .invalidArgument, "\(subject) may have at most \(Limits.textBytes) bytes, and no control characters.")
        }
        return name.isEmpty ? nil : name
    }
}

extension Person {
    init(_ id: PeerID, _ contact: Contact) {
        self.init(
            id: id.text, label: contact.label, claimedName: contact.claimedName,
            invitation: contact.invitation?.text, isMuted: contact.isMuted)
    }
}
