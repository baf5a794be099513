import Glibc

/// The log-distance model that turns a level into metres.
public enum PathLoss {
    static let levelAtOneMetre = -60.0
    static let lossPerDecade = 35.0

    public static func metres(atLevel level: Double) -> Double { pow(10, (levelAtOneMetre - level) / lossPerDecade) }
    public static func level(atMetres metres: Double) -> Double { levelAtOneMetre - lossPerDecade * log10(metres) }
    public static func txPower(forPowerAtOneMetre power: Int) -> Int { min(max(power, -127), 20) + 60 }

    public static func correction(for readings: [(rssi: Int, txPower: Int?)], atMetres metres: Double) -> Double? {
        guard !readings.isEmpty else { return nil }
        let total = readings.reduce(0) { $0 + Double($1.rssi) - Double($1.txPower ?? 0) }
        return level(atMetres: metres) - total / Double(readings.count)
    }
}
