import Glibc

/// An average of levels, taken as power.
///
/// Fading and bodies cut deep but add little, so this stays close to the clear path where a mean of decibels would not.
struct PowerMean: Sendable {
    private var milliwatts = 0.0
    /// How many levels the average is worth. Lowering it makes new ones count for more.
    var weight = 0.0

    var isEmpty: Bool { weight == 0 }
    var dBm: Double { 10 * log10(milliwatts) }

    init() {}

    init(_ dBm: Double) { add(dBm) }

    mutating func add(_ dBm: Double) {
        weight += 1
        milliwatts += (exp(dBm * (M_LN10 / 10)) - milliwatts) / weight
    }
}
