import Identity
import Linux
import Nigh
import Presence

/// What names and friends change on the radio.
extension Node {
    static let overrideNotice = "nighd.conf sets Identifier=, so friends cannot know this machine."
    private static let longestMeeting: Seconds = 600

    func adoptPeople() {
        people.presentReports = { [detector] in detector.engine.peers.present }
        people.onChange = { [unowned self] in contactsChanged(from: $0) }
        tokens.isPresent = { [detector] in detector.engine.peers.isPresent($0) }
        introducer.onChange = { [unowned self] in
            holdForMeeting(introducer.needsToBeVisible)
        }
        applyContacts()
        for contact in people.contacts.stored.contacts.values {
            if let address = contact.address, let claim = contact.claim { detector.handle(.introduced(address, claim)) }
        }
    }

    func invitation() throws(NighError) -> Invitation {
        guard credentials.canProve else { throw NighError(.invalidArgument, Self.overrideNotice) }
        return people.contacts.invitation
    }

    func meet(
        for client: String, timeout: Seconds,
        done: @escaping (Result<(code: String, person: Person), NighError>) -> Void
    )
        throws(NighError)
    {
        guard switches.defaults.maxVisibility == .everyone else {
            throw NighError(
                .aboveMaxVisibility,
                "Meeting needs a moment of being visible to everyone, which nighd.conf forbids. Trade invitations instead."
            )
        }
        guard status.state == .running else { throw NighError(.notListening, status.reason) }
        guard timeout > 0, timeout <= Self.longestMeeting else {
            throw NighError(
                .invalidArgument, "The timeout must be from 1 ms to \(String(duration: Self.longestMeeting)).")
        }
        try introducer.begin(showing: invitation(), for: client, timeout: timeout) { [people] result in
            done(
                result.map { outcome in
                    var contact = people.contacts[outcome.invitation.id] ?? Contact()
                    (contact.invitation, contact.claim) = (outcome.invitation, nil)
                    return (outcome.code, Person(outcome.invitation.id, contact))
                })
        }
    }

    func removeFriend(_ id: PeerID) throws(NighError) {
        defer {
            if people.contacts[id] == nil && detector.engine.peers.corrections[id] != nil {
                try? setCorrection(0, for: id)
            }
        }
        try people.change { contacts throws(NighError) in try contacts.removeFriend(id) }
    }

    private func applyContacts() {
        let credentials = credentials.named(people.contacts.stored.name)
        (detector.credentials, broadcaster.credentials) = (credentials, credentials)
        // A new label is no reason to make every token again.
        guard detector.engine.friends != Set(people.contacts.friendships.keys) else { return }
        // An overriding ID has no key, so the node is not the one that its friends know.
        tokens.friendships = credentials.canProve ? Array(people.contacts.friendships.values) : []
        detector.setFriendships(Array(people.contacts.friendships.values))
    }

    private func contactsChanged(from before: Contacts) {
        applyContacts()
        reconcile()
        let now = Clocks.uptime
        onEvents(
            people.presentReports().compactMap { report in
                let peer = people.peer(report, at: now)
                return peer == Peer(report, knownAs: before[report.claim.id], at: now)
                    ? nil : Event(.peer(.changed, peer))
            })
    }
}
