/// What is learnt from a link.
extension Engine {
    /// Between channels to one address. It doubles, so that a device which always asks cannot take the radio.
    private static let channelPause: ClosedRange<Seconds> = 1...30

    mutating func endDial(_ outcome: DialOutcome, at time: Seconds) {
        guard let candidate = dials.finish(at: time), candidate.errand != .meet else { return }
        let delay = dials.retryDelay(afterFailures: candidate.failures + 1)
        cache.update(candidate.address, at: time) {
            guard candidate.errand == nil else {
                let (least, most) = (Self.channelPause.lowerBound, Self.channelPause.upperBound)
                let pause = $0.lastChannel.map { time - $0.end < $0.pause + most / 2 ? $0.pause * 2 : least }
                $0.lastChannel = (time, min(pause ?? least, most))
                return
            }
            // A success counts too: it is what slows an address whose tag keeps changing.
            $0.failures += 1
            $0.retryAt = time + delay
            $0.isWrongGuess = candidate.isGuess && outcome == .refused
        }
        if case .identified(let claim) = outcome { bind(candidate.address, to: claim, heardAs: candidate, at: time) }
    }

    /// Drops the links, waiting or open, that the conditions no longer allow.
    mutating func dropUnwantedDials(at time: Seconds) {
        let before = self
        dials.removeAll { !before.isWanted($0) }
        guard let open = dials.current?.candidate, !isWanted(open) else { return }
        _ = dials.finish(at: time)
        actions.append(.hangUp)
    }

    private func isWanted(_ candidate: DialQueue.Candidate) -> Bool {
        guard conditions.canListen else { return false }
        guard case .openChannel(let tag) = candidate.errand else { return conditions.mayConnect }
        return isChannelWanted(to: tag, record: cache[candidate.address])
    }

    mutating func accept(_ claim: Claim, from address: Address, at time: Seconds) {
        guard claim.isVerified || cache[address]?.claim?.isVerified != true else { return }
        bind(address, to: claim, heardAs: dials.remove(address), at: time)
    }

    private mutating func bind(
        _ address: Address, to claim: Claim, heardAs candidate: DialQueue.Candidate?, at time: Seconds
    ) {
        cache.bind(
            address, to: claim, idHash: candidate?.tag?.idHash ?? claim.id.shortHash(name: claim.name),
            wasReadPlainly: candidate?.purpose == .readID, at: time)
        if let candidate { range(claim, at: address, habit: nil, by: candidate.reading, at: time) }
    }
}
