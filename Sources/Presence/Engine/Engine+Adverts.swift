/// What an advert means.
extension Engine {
    /// Newcomers come in groups: this hears a whole round of 200 ms adverts before the scan makes way again.
    private static let gatheringTime: Seconds = 0.3
    /// Long enough to tell a crowd from a lone newcomer, who should not wait for a whole round.
    private static let glance: Seconds = 0.06

    /// Returns whether the plan may have to change. This is the hot path, and most adverts are strangers'.
    mutating func hear(_ advert: Advert, at time: Seconds) -> Bool {
        guard admit(advert, at: time) else { return false }
        let hadTick = nextTick != nil
        if beacons.isWatching { hearBeacons(in: advert, at: time) }
        let (record, tag) = (cache.touch(advert.address, at: time), advert.tag)
        let errand = tag.flatMap { self.errand(for: $0, record: record, at: time) }
        var isWorthDialling = true
        if let record, let claim = record.claim, tag?.showsSameID(as: record.idHash) != false {
            let reading = Reading(advert, powerAtOneMetre: tag?.powerAtOneMetre ?? advert.frame?.powerAtOneMetre)
            range(claim, at: advert.address, habit: record.habit, by: reading, at: time)
            isWorthDialling = tag.map { $0.idHash != record.idHash || record.wasReadPlainly } ?? false
        } else if let frame = advert.frame {
            let reading = Reading(advert, powerAtOneMetre: frame.powerAtOneMetre)
            range(Claim(id: PeerID(frame.uuid)), at: nil, habit: nil, by: reading, at: time)
            isWorthDialling = false
        }
        let isDue =
            errand.map { offer(advert, tag: tag, for: $0, at: time) }
            ?? (isWorthDialling && consider(advert, tag: tag, record: record, at: time))
        return isDue || !hadTick && nextTick != nil
    }

    private mutating func hearBeacons(in advert: Advert, at time: Seconds) {
        for (company, payload) in advert.manufacturerData {
            guard let frame = BeaconFrame(company: company, payload: payload) else { continue }
            beacons.hear(frame, rssi: advert.rssi, at: scan.moment(at: time), actions: &actions)
            if nextTick == nil && beacons.needsTicks { nextTick = time.rounded(.up) }
        }
    }

    mutating func admit(_ advert: Advert, at time: Seconds) -> Bool {
        guard conditions.canListen, Advert.validRSSI.contains(advert.rssi) else { return false }
        listenedAtLastAdvert = scan.moment(at: time).listened
        return true
    }

    private func errand(for tag: Tag, record: AddressCache.Record?, at time: Seconds) -> DialPurpose? {
        if conditions.ownTag?.dialsToMeet(tag) == true { return .meet }
        let isRested = record?.lastChannel.map { time >= $0.end + $0.pause } ?? true
        return isRested && isChannelWanted(to: tag, record: record) ? .openChannel(tag) : nil
    }

    func isChannelWanted(to tag: Tag, record: AddressCache.Record?) -> Bool {
        let claim = tag.showsSameID(as: record?.idHash) ? record?.claim : nil
        return conditions.channelTargets.contains { $0.fits(tag, claiming: claim) }
    }

    private mutating func offer(_ advert: Advert, tag: Tag?, for errand: DialPurpose, at time: Seconds) -> Bool {
        var candidate = DialQueue.Candidate(
            address: advert.address, tag: tag, isGuess: false, reading: Reading(advert, powerAtOneMetre: nil),
            failures: 0)
        candidate.errand = errand
        guard dials.offer(candidate, at: time) else { return false }
        scan.endBurst(by: time, afterAtLeast: max(leastBurst(at: time), Self.gatheringTime))
        return true
    }

    mutating func range(
        _ claim: Claim, at address: Address?, habit: LinkHabit?, by reading: Reading, at time: Seconds
    ) {
        // Once an ID has been proved, merely repeating it counts for nothing.
        guard claim.id != ownID, claim.isVerified || !(cache.isProved(claim.id) || friends.contains(claim.id)),
            peers.hear(reading, from: claim, at: address, habit: habit, scan.moment(at: time), actions: &actions)
        else { return }
        if conditions.isRecording { actions.append(.record(claim.id, reading)) }
        nextTick = nextTick ?? time.rounded(.up)
    }

    /// Queues an unknown address if it looks like a peer's, and returns whether the scan should make way for it.
    private mutating func consider(_ advert: Advert, tag: Tag?, record: AddressCache.Record?, at time: Seconds) -> Bool
    {
        let isDeclared = tag != nil || advert.services.contains(Scheme.service)
        // An iPhone's Apple data changes from one advert to the next, so an earlier match stands.
        guard isDeclared || record.map({ !$0.isWrongGuess }) ?? advert.hasOverflowBit else { return false }
        guard conditions.mayConnect, record?.retryAt ?? 0 <= time else { return false }
        var candidate = DialQueue.Candidate(
            address: advert.address, tag: tag, isGuess: !isDeclared,
            reading: Reading(advert, powerAtOneMetre: tag?.powerAtOneMetre), failures: record?.failures ?? 0)
        candidate.hasMoved = tag.map(cache.isProved) ?? false
        guard dials.offer(candidate, at: time), pace == .fast, candidate.failures == 0 else { return false }

        var group = newcomers ?? (advert.address, time, false)
        group.areSeveral = group.areSeveral || advert.address != group.first
        newcomers = group
        scan.endBurst(
            by: group.since + (group.areSeveral ? Self.gatheringTime : Self.glance),
            afterAtLeast: leastBurst(at: time))
        return true
    }

    /// A run of links must leave time to hear the peers that are listed already.
    private func leastBurst(at time: Seconds) -> Seconds {
        guard time - dials.lastEnd < 3 else { return 0 }
        return time - (scan.lastBurstEnd ?? time) >= Self.longestDelayOfScan ? Pace.shortBurst : Self.gatheringTime
    }
}
