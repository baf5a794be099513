/// How much of the radio's time we may take.
public enum Pace: Sendable {
    /// A subscriber asked for speed.
    case fast
    case idle
    /// Bluetooth audio is playing, and shares the radio.
    case quiet

    /// Speed under audio gets no more than the idle share.
    init(wantsSpeed: Bool, isAudioPlaying: Bool) {
        self = wantsSpeed == isAudioPlaying ? .idle : wantsSpeed ? .fast : .quiet
    }

    /// Long enough to hear a peer that advertises at the kernel's default, every 1.28 s.
    static let shortBurst: Seconds = 1.4
    /// With `gap`, this leaves a free second in every five, in which the kernel reconnects mice and keyboards.
    static let longBurst: Seconds = 3.8
    static let gap: ClosedRange<Seconds> = 1.08...1.2

    var burst: Seconds { self == .fast ? Self.longBurst : Self.shortBurst }

    /// From the start of one burst to the next. The spread keeps nodes from falling into step.
    var period: ClosedRange<Seconds> {
        switch self {
        case .fast: 0...0
        case .idle: 9.5...11.5
        case .quiet: 36...44
        }
    }

    /// Routine bursts leave part of this for confirming scans. Over five minutes it keeps idle under 20%, quiet under 5%.
    var scanAllowance: Budget.Allowance {
        switch self {
        case .fast: Budget.Allowance(share: 1, reserve: 5)
        case .idle: Budget.Allowance(share: 0.17, reserve: 5.5)
        case .quiet: Budget.Allowance(share: 0.04, reserve: 1.5)
        }
    }

    /// The reserve reads a roomful of phones in one go; the share bounds what a flood of fakes can take.
    var dialAllowance: Budget.Allowance {
        switch self {
        case .fast: Budget.Allowance(share: 0.4, reserve: 40)
        case .idle: Budget.Allowance(share: 0.2, reserve: 40)
        case .quiet: Budget.Allowance(share: 0.02, reserve: 2)
        }
    }
}

/// A token bucket of radio time, which can be overdrawn.
struct Budget {
    struct Allowance {
        let share: Double
        let reserve: Seconds
    }

    private var allowance: Allowance
    private var level: Seconds
    private var updated: Seconds = 0

    init(_ allowance: Allowance) {
        self.allowance = allowance
        level = allowance.reserve
    }

    func available(at time: Seconds) -> Seconds { min(level + (time - updated) * allowance.share, allowance.reserve) }

    /// When this much will be available.
    func time(for amount: Seconds) -> Seconds { updated + max(amount - level, 0) / allowance.share }

    mutating func spend(_ amount: Seconds, from start: Seconds) {
        level = available(at: start) - amount
        updated = start
    }

    mutating func change(to allowance: Allowance, at time: Seconds) {
        spend(0, from: time)
        self.allowance = allowance
    }
}
