/// Smooths a level: a running mean whose memory is cut when the peer has clearly moved.
struct LevelFilter: Sendable {
    /// The mean settles at about this many seconds of memory: long enough to outlast someone turning round.
    private static let memory: Seconds = 20
    /// In dB. Even a still link wanders this much, so a quiet spell must not make the filter jumpy.
    private static let leastNoise = 2.0
    /// In dB. What a hand-held phone shows; assumed until the link has shown its own.
    private static let firstNoise = 3.0
    /// In samples. Enough to know the noise to about a fifth.
    private static let noiseMemory = 16.0
    /// In units of noise. A larger jump is a move, and must not pass for noise.
    private static let largestNoise = 3.0
    /// In units of noise. A fall needs twice the evidence of a rise, since fading mimics only the fall.
    private static let evidenceOfRise = 2.5
    private static let evidenceOfFall = 5.0

    /// In dBm.
    private(set) var level: Double
    private var mean = PowerMean()
    private var rise = Drift()
    private var fall = Drift()
    private var noise = firstNoise
    private var noiseWeight = 1.0
    private var previous: (sample: Double, time: Seconds)?

    /// `guess` stands only until the first sample.
    init(guess: Double) { level = guess }

    /// Takes the level of one second in which the peer was heard.
    mutating func add(_ sample: Double, at time: Seconds) {
        defer {
            previous = (sample, time)
            level = mean.dBm
        }
        guard let previous else { return mean.add(sample) }

        let scale = max(noise, Self.leastNoise)
        let surprise = (sample - level) / scale
        let risen = rise.add(sample, surprise: surprise, limit: Self.evidenceOfRise)
        let fallen = fall.add(sample, surprise: -surprise, limit: Self.evidenceOfFall)
        if let moved = risen ?? fallen {
            (mean, rise, fall) = (moved, Drift(), Drift())
        } else {
            // The level is a random walk, so the old mean is worth less after a pause between scans.
            let pause = max(time - previous.time, 0)
            mean.weight = 1 / (1 / mean.weight + pause / (Self.memory * Self.memory))
            mean.add(sample)
        }

        noiseWeight = min(noiseWeight + 1, Self.noiseMemory)
        noise += (min(abs(sample - previous.sample), Self.largestNoise * scale) - noise) / noiseWeight
    }
}

/// A one-sided CUSUM test that also keeps the mean of the samples that it suspects.
private struct Drift: Sendable {
    /// In units of noise. Half the smallest move worth finding, as is usual for this test.
    private static let slack = 0.5

    private var evidence = 0.0
    private var suspects = PowerMean()

    /// Returns the new mean once the evidence passes `limit`.
    mutating func add(_ sample: Double, surprise: Double, limit: Double) -> PowerMean? {
        // A sample that is proof by itself dates the move: earlier suspects belong to the old level.
        if surprise - Self.slack > limit { return PowerMean(sample) }
        evidence += surprise - Self.slack
        if evidence > 0 { suspects.add(sample) } else { self = Drift() }
        return evidence > limit ? suspects : nil
    }
}
