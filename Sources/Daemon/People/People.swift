import Identity
import Linux
import Nigh
import Presence
import Systemd

/// Those whom the user knows: keeps them and their encounters stored, and puts names to peers.
final class People {
    /// The contacts have changed, and this is how they were.
    var onChange: (_ before: Contacts) -> Void = { _ in }
    var onErase: () -> Void = {}
    var presentReports: () -> [PeerReport] = { [] }

    private(set) var contacts: Contacts

    /// Well inside `History.longestBreak`. A crash loses no more of an encounter than this.
    private static let checkpointInterval: Seconds = 120

    private let storage: Storage
    private let diary: Diary
    private let checkpointTimer: Timer

    init(key: NodeKey, storage: Storage, on loop: EventLoop) throws {
        self.storage = storage
        contacts = Contacts(try storage.load(StoredPeople.self) ?? StoredPeople(), key: key)
        diary = try Diary(storage: storage)
        checkpointTimer = Timer(on: loop)
        // A crash may have come between a removal and its erasure.
        try? eraseHistoryOfStrangers()
    }

    func peer(_ report: PeerReport, at time: Seconds) -> Peer {
        Peer(report, knownAs: contacts[report.claim.id], at: time)
    }

    @discardableResult
    func change<Result>(_ edit: (inout Contacts) throws(NighError) -> Result) throws(NighError) -> Result {
        let before = contacts
        let result = try edit(&contacts)
        onChange(before)
        let stored = Swift.Result { () throws(NighError) in try storage.store(contacts.stored) }
        if before.stored.contacts.keys.contains(where: { contacts[$0] == nil }) { try eraseHistoryOfStrangers() }
        try stored.get()
        checkpoint()
        return result
    }

    func encounters(with id: String?, since time: Seconds) -> [Encounter] {
        checkpoint()
        let people = Dictionary(uniqueKeysWithValues: contacts.people.map { ($0.id, $0) })
        return diary.history.encounters.compactMap { encounter in
            guard id ?? encounter.id == encounter.id, encounter.end >= time, let person = people[encounter.id] else {
                return nil
            }
            var named = encounter
            (named.label, named.claimedName) = (person.label, person.claimedName)
            return named
        }
    }

    func eraseHistory(where isErased: (Encounter) -> Bool) throws(NighError) {
        onErase()
        try diary.erase(where: isErased)
    }

    private func eraseHistoryOfStrangers() throws(NighError) {
        let known = Set(contacts.stored.contacts.keys.map(\.text))
        try eraseHistory { !known.contains($0.id) }
    }

    func checkpoint() { note(presentReports()) }

    func note(_ reports: [PeerReport]) {
        // A friend can always prove who they are, so anything less is someone else.
        let known = reports.filter { report in
            contacts[report.claim.id].map { $0.invitation == nil || report.claim.isVerified } ?? false
        }
        guard !known.isEmpty else { return }
        if !checkpointTimer.isPending {
            checkpointTimer.schedule(after: Self.checkpointInterval) { [unowned self] in checkpoint() }
        }
        let now = Clocks.uptime
        do {
            try diary.note(known.map { peer($0, at: now) })
            if known.count(where: { contacts.rememberAddress(in: $0) }) > 0 { try storage.store(contacts.stored) }
        } catch {
            Journal.log(.warning, "nighd: \(error)")
        }
    }
}

extension Peer {
    init(_ report: PeerReport, knownAs contact: Contact?, at time: Seconds) {
        self.init(
            id: report.claim.id.text, range: report.range, rssi: Int(exactly: report.rssi.rounded()) ?? 0,
            distance: report.distance.rounded(toPlaces: 2), age: (time - report.lastHeard).rounded(toPlaces: 1),
            label: contact?.label, claimedName: report.claim.name ?? contact?.claimedName,
            isVerified: report.claim.isVerified, isFriend: contact?.invitation != nil && report.claim.isVerified)
    }
}
