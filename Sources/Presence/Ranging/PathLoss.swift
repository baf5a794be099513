import Glibc

/// The two-slope indoor model that turns a level into metres.
///
/// A *level* is the RSSI that would have been received had the sender used the reference power.
public enum PathLoss {
    /// In dBm. A sender that does not state its power is taken to use this, which is usual for phones and laptops.
    static let referencePower = 4
    /// With the reference power, a loss of 60 dB: the usual figure for a beacon.
    static let levelAtOneMetre = -56.0
    /// In metres: about as far as a path indoors stays clear.
    static let clearPath = 5.0
    /// In dB for ten times the distance. Free space would be 20.
    static let clearSlope = 25.0
    /// Further off, walls and people are in the way. This also keeps a weak sender from being put absurdly far away.
    static let obstructedSlope = 45.0

    /// What the Bluetooth specification allows, in dBm. Outside it lies 127, for "not available".
    static let validDBm = -127...20

    private static let levelAtEndOfClearPath = levelAtOneMetre - clearSlope * log10(clearPath)

    public static func metres(atLevel level: Double) -> Double {
        let loss = levelAtEndOfClearPath - level
        return clearPath * pow(10, loss / (loss < 0 ? clearSlope : obstructedSlope))
    }

    public static func level(atMetres metres: Double) -> Double {
        levelAtEndOfClearPath - log10(metres / clearPath) * (metres < clearPath ? clearSlope : obstructedSlope)
    }

    /// The advertised TX power that means the same as a beacon's "RSSI at 1 m".
    public static func txPower(forPowerAtOneMetre power: Int) -> Int {
        clamped(power) - Int(levelAtOneMetre) + referencePower
    }

    /// The decibels to add so that `readings` give `metres`; nil with no valid reading, or no such distance.
    public static func correction(for readings: [(rssi: Int, txPower: Int?)], atMetres metres: Double) -> Double? {
        // As in `Ranger`, a stated power holds for the packets around it that state none.
        var power = readings.lazy.compactMap { valid($0.txPower) }.first
        var mean = PowerMean()
        for reading in readings where validDBm.contains(reading.rssi) {
            power = valid(reading.txPower) ?? power
            mean.add(Double(reading.rssi) - excess(ofPower: power))
        }
        guard !mean.isEmpty, metres > 0, metres.isFinite else { return nil }
        return level(atMetres: metres) - mean.dBm
    }

    /// How many decibels louder than the reference a sender is.
    static func excess(ofPower power: Int?) -> Double { Double((power ?? referencePower) - referencePower) }

    static func valid(_ dBm: Int?) -> Int? { dBm.flatMap { validDBm.contains($0) ? $0 : nil } }

    private static func clamped(_ dBm: Int) -> Int { min(max(dBm, validDBm.lowerBound), validDBm.upperBound) }
}
