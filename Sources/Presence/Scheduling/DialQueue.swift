/// The addresses waiting to be read, and whose turn it is. One link is open at a time.
struct DialQueue {
    struct Candidate {
        let address: Address
        var tag: Tag?
        /// Only the overflow bit suggests that it is a peer.
        var isGuess: Bool
        var reading: Reading
        var failures: Int
        /// What the user asked this link for. It then goes before all others, and outside the budget.
        var errand: DialPurpose?
        /// Its ID was proved at another address, so its frame does not list it; and it knows us, so it will not dial.
        var hasMoved = false
        fileprivate var firstHeard: Seconds = 0
        fileprivate var lastHeard: Seconds = 0
        fileprivate var timesHeard = 0
        /// Breaks ties differently on each node, so that a crowd does not gang up on one peer.
        fileprivate var lot: UInt64 = 0

        init(address: Address, tag: Tag?, isGuess: Bool, reading: Reading, failures: Int) {
            (self.address, self.tag, self.isGuess, self.reading, self.failures) = (
                address, tag, isGuess, reading, failures
            )
        }

        /// Its frame already lists it, so the link only confirms that.
        var isConfirmation: Bool { errand == nil && !hasMoved && tag?.flags.contains(.sendsFrame) == true }
        var purpose: DialPurpose { errand ?? (tag == nil ? .readID : .tradeProofs) }
    }

    /// For each kind, so that confirmations never crowd out peers that are not listed yet.
    private static let capacity = 256
    /// A link keeps its peripheral off the air for about 3 s, so a crowd's confirmations are spread out.
    private static let confirmationSpacing: ClosedRange<Seconds> = 6...11
    /// Past this, a device may well have left, and dialling it would only wait for the deadline.
    private static let freshness: Seconds = 13
    /// Spans two of the quietest pace's periods, so that a wait for the other side to dial is not started afresh.
    private static let memory: Seconds = 100

    var ownTag: Tag?
    private(set) var current: (candidate: Candidate, start: Seconds)?
    private(set) var lastEnd = -Seconds.infinity

    private var candidates: [Address: Candidate] = [:]
    private var confirmationCount = 0
    private var pace = Pace.idle
    private var budget = Budget(Pace.idle.dialAllowance)
    private var nextConfirmation: Seconds = 0
    private var random: SeededRandom

    init(seed: UInt64) { random = SeededRandom(seed: seed) }

    mutating func setPace(_ newPace: Pace, at time: Seconds) {
        pace = newPace
        budget.change(to: pace.dialAllowance, at: time)
    }

    /// Returns whether the peer is unlisted and could be dialled right now.
    mutating func offer(_ heard: Candidate, at time: Seconds) -> Bool {
        guard heard.address != current?.candidate.address else { return false }
        let earlier = remove(heard.address)
        guard (heard.isConfirmation ? confirmationCount : candidates.count - confirmationCount) < Self.capacity else {
            return false
        }
        var candidate = heard
        candidate.firstHeard = earlier?.firstHeard ?? time
        candidate.lastHeard = time
        candidate.timesHeard = min((earlier?.timesHeard ?? 0) + 1, 3)
        candidate.lot = earlier?.lot ?? random.next()
        candidates[heard.address] = candidate
        confirmationCount += candidate.isConfirmation ? 1 : 0
        return !candidate.isConfirmation && turn(of: candidate, amongPeers: 0) <= time
    }

    @discardableResult
    mutating func remove(_ address: Address) -> Candidate? {
        let removed = candidates.removeValue(forKey: address)
        confirmationCount -= removed?.isConfirmation == true ? 1 : 0
        return removed
    }

    /// Forgets the departed. When full it also forgets those heard once, as made-up addresses are.
    mutating func prune(at time: Seconds) {
        let isFull = candidates.count - confirmationCount >= Self.capacity
        for candidate in candidates.values
        where time - candidate.lastHeard > Self.memory || isFull && candidate.timesHeard == 1 {
            remove(candidate.address)
        }
    }

    mutating func removeAll(where isUnwanted: (Candidate) -> Bool) {
        for candidate in candidates.values where isUnwanted(candidate) { remove(candidate.address) }
    }

    /// When the next link may start.
    func nextTurn(after time: Seconds, amongPeers crowd: Int) -> Seconds? {
        candidates.values.lazy.compactMap { candidate in
            let turn = max(turn(of: candidate, amongPeers: crowd), time)
            return turn <= candidate.lastHeard + Self.freshness ? turn : nil
        }.min()
    }

    mutating func start(at time: Seconds, amongPeers crowd: Int) -> Candidate? {
        func rank(_ candidate: Candidate) -> (Int, Int, Int, UInt64) {
            (
                candidate.errand != nil ? -1 : candidate.isConfirmation ? 1 : 0, candidate.failures,
                -candidate.timesHeard,
                candidate.lot
            )
        }
        let ready = candidates.values.filter {
            turn(of: $0, amongPeers: crowd) <= time && time <= $0.lastHeard + Self.freshness
        }
        guard let next = ready.min(by: { rank($0) < rank($1) }) else { return nil }
        remove(next.address)
        current = (next, time)
        if next.isConfirmation { nextConfirmation = time + .random(in: Self.confirmationSpacing, using: &random) }
        return next
    }

    mutating func finish(at time: Seconds) -> Candidate? {
        guard let (candidate, start) = current.take() else { return nil }
        if candidate.errand == nil { budget.spend(time - start, from: start) }
        lastEnd = time
        return candidate
    }

    /// About 2 s, then four times longer after each failure, up to an hour.
    mutating func retryDelay(afterFailures failures: Int) -> Seconds {
        min(2 * Seconds(1 << (2 * min(failures - 1, 6))), 3600) * .random(in: 1...1.5, using: &random)
    }

    private func turn(of candidate: Candidate, amongPeers crowd: Int) -> Seconds {
        guard candidate.errand == nil else { return 0 }
        let earliest = max(budget.time(for: 0), candidate.isConfirmation ? nextConfirmation : 0)
        guard let ownTag, let tag = candidate.tag, !candidate.hasMoved, !ownTag.dialsFirst(tag) else { return earliest }
        // The other side should dial, and its link serves us too. We dial only once it has had time enough.
        let idleWait = Pace.idle.period.upperBound + 5
        let wait =
            candidate.isConfirmation
            ? 2 * idleWait + Self.confirmationSpacing.upperBound * Seconds(crowd) : pace == .fast ? 5 : idleWait
        return max(earliest, candidate.firstHeard + wait + Seconds(candidate.lot % 100) / 50)
    }
}
