/// What we learnt of each address that might be a peer's. It outlives the peer table, and holds no strangers.
struct AddressCache {
    struct Record {
        fileprivate(set) var claim: Claim?
        /// The hash that its tag should show while the claim holds.
        fileprivate(set) var idHash: UInt32?
        /// It showed no tag when it was read, so it was not asked to prove its ID.
        var wasReadPlainly = false
        var lastHeard: Seconds = 0
        var failures = 0
        var retryAt: Seconds = 0
        /// The last link that was made for a channel, and the pause that must follow it.
        var lastChannel: (end: Seconds, pause: Seconds)?
        /// It showed the overflow bit, but is no peer.
        var isWrongGuess = false
        var habit: LinkHabit?
    }

    /// Far longer than a private address lasts, and than the longest wait between tries.
    private static let patience: Seconds = 2 * 3600

    private var nextSweep: Seconds = 0
    private var records: [Address: Record] = [:]
    private var proofCounts: [PeerID: Int] = [:]
    /// By the hash that the proved node's tag shows.
    private var provedTags: [UInt32: Int] = [:]

    var count: Int { records.count }

    /// Whether some address has proved this ID.
    func isProved(_ id: PeerID) -> Bool { proofCounts[id] != nil }

    func isProved(_ tag: Tag) -> Bool { provedTags[tag.idHash] != nil }

    subscript(address: Address) -> Record? { records[address] }

    /// Looks an address up, and marks it as heard.
    mutating func touch(_ address: Address, at time: Seconds) -> Record? {
        guard let index = records.index(forKey: address) else { return nil }
        records.values[index].lastHeard = time
        return records.values[index]
    }

    mutating func update(_ address: Address, at time: Seconds, _ change: (inout Record) -> Void) {
        if records.count >= Limits.cachedAddresses && records[address] == nil { makeRoom() }
        change(&records[address, default: Record(lastHeard: time)])
    }

    mutating func bind(_ address: Address, to claim: Claim, idHash: UInt32, wasReadPlainly: Bool, at time: Seconds) {
        count(records[address]?.claim, by: -1)
        update(address, at: time) {
            $0.claim = claim
            $0.idHash = idHash
            $0.wasReadPlainly = wasReadPlainly
            $0.isWrongGuess = false
        }
        count(claim, by: 1)
    }

    /// Now and then, forgets what will be of no use again. An ID at a lasting address stays.
    mutating func sweep(at time: Seconds) {
        guard time >= nextSweep else { return }
        nextSweep = time + Self.patience / 4
        let expired = records.filter { ($0.isPrivate || $1.claim == nil) && time - $1.lastHeard > Self.patience }
        for address in expired.keys { remove(address) }
    }

    /// Drops a tenth at once, so that the sort is paid for rarely. Addresses with no ID go first, then the longest
    /// unheard, so a flood cannot push out a peer that is here.
    private mutating func makeRoom() {
        let ranked = records.map { (address: $0.key, rank: ($0.value.claim == nil ? 0 : 1, $0.value.lastHeard)) }
        for (address, _) in ranked.sorted(by: { $0.rank < $1.rank }).prefix(records.count / 10) {
            remove(address)
        }
    }

    private mutating func remove(_ address: Address) { count(records.removeValue(forKey: address)?.claim, by: -1) }

    private mutating func count(_ claim: Claim?, by change: Int) {
        guard let claim, claim.isVerified else { return }
        proofCounts.add(change, to: claim.id)
        provedTags.add(change, to: claim.id.shortHash(name: claim.name))
    }
}

extension Dictionary where Value == Int {
    fileprivate mutating func add(_ change: Int, to key: Key) {
        let total = self[key, default: 0] + change
        self[key] = total > 0 ? total : nil
    }
}
