/// What a link has shown of itself, and so how long it may stay silent. Gaps are counted in listening time.
///
/// Keep it when its `Ranger` is dropped. It holds the time of the last packet, so the next `Ranger` learns from the
/// silence between the two. That time means nothing after the clocks restart, so do not store it on disk.
public struct LinkHabit: Equatable, Sendable {
    /// A node is off the air for about 3.5 s whenever another connects to it.
    private static let leastAllowance: Seconds = 6
    /// Until a link has shown a few gaps, it may be a slow advertiser in a noisy room.
    private static let newcomer = (gaps: 3, allowance: Seconds(12))
    /// However regular a link is, a few packets in a row can be lost.
    private static let packetsLost = 4.0
    /// A link that stalls will one day stall for much longer: this many times its usual excess, up to a limit.
    private static let stall = (factor: 5.0, limit: Seconds(15))
    /// Room above a gap that has been seen, so that the next one like it is no departure.
    private static let headroom = 1.5
    /// A single silence of more packets than this was an absence. It is believed only if it comes again.
    private static let credibleLoss = 30.0
    /// A longer silence is always an absence. Links of peers that were present have shown gaps of 31 s.
    private static let longestGap = Moment(time: 90, listened: 40)
    /// The usual long gap is the one that about one in this many reaches.
    private static let rarity = 50
    /// In gaps. Enough to average out lost packets.
    private static let intervalMemory = 32
    /// Just under one idle scan burst.
    private static let leastOverdue: Seconds = 1.3

    private(set) var lastHeard: Moment?
    /// The power that the sender last stated. Many state it in only some of their packets.
    var txPower: Int?
    private var longest = LongestGaps()
    private var meanGap: Seconds = 0
    private var gapsSeen = 0

    /// A link that has not been heard yet.
    public init() {}

    /// The silence after which the peer has left.
    var allowedSilence: Seconds {
        let stalled = usualLongGap + min(Self.stall.factor * (usualLongGap - meanGap), Self.stall.limit)
        let once = min(Self.headroom * longest[0], Self.credibleLoss * meanGap)
        let twice = Self.headroom * longest[1]
        let least = gapsSeen < Self.newcomer.gaps ? Self.newcomer.allowance : Self.leastAllowance
        return max(max(least, Self.packetsLost * meanGap), max(stalled, max(once, twice)))
    }

    /// The silence after which a confirming scan is worth its cost. It leaves that scan time to run.
    var overdueSilence: Seconds {
        let expected = gapsSeen < Self.newcomer.gaps ? .infinity : Self.headroom * usualLongGap
        return max(min(expected, allowedSilence - Self.leastAllowance / 2), Self.leastOverdue)
    }

    private var usualLongGap: Seconds { longest[gapsSeen / Self.rarity] }

    mutating func hear(at now: Moment) {
        defer { lastHeard = now }
        guard let lastHeard else { return }
        let gap = now.listened - lastHeard.listened
        guard gap >= 0, gap <= Self.longestGap.listened else { return }
        let hadLeft = gap > allowedSilence
        // While scans are sparse, a walk to the kitchen and back takes little listening time.
        if now.time - lastHeard.time > Self.longestGap.time, hadLeft { return }

        gapsSeen += 1
        // An absence must not make itself credible by raising the mean.
        if !hadLeft { meanGap += (gap - meanGap) / Double(min(gapsSeen, Self.intervalMemory)) }
        longest.add(gap)
    }
}
