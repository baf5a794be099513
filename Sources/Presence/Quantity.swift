/// A number with a unit, as people type it: "30", "1.5 h", "0,5m", "-72 dBm".
public struct Quantity: Equatable {
    public let number: Double
    /// Lower-case, and empty if there was none.
    public let unit: String

    public init?(_ text: some StringProtocol) {
        let compact = String(text).lowercased().filter { !$0.isWhitespace }
        let digits = compact.prefix { "+-−.,0123456789".contains($0) }
        // Whether "1,000" is one or a thousand depends on who typed it.
        guard digits.drop(while: { $0 != "," }).count != 4,
            let number = Double(String(digits.map { $0 == "," ? "." : $0 == "−" ? "-" : $0 })), number.isFinite
        else { return nil }
        self.number = number
        unit = String(compact.dropFirst(digits.count))
    }

    public static let durationExamples = "such as 90s, 10m or 1.5h"

    /// In dBm, if it is a level that a radio could have at a metre.
    public var powerAtOneMetre: Int? {
        Int(exactly: number.rounded()).flatMap {
            ["", "dbm"].contains(unit) && Int.plausiblePowerAtOneMetre.contains($0) ? $0 : nil
        }
    }

    /// As a duration; a bare number is seconds.
    public var seconds: Seconds? {
        let scale: Seconds? =
            switch unit {
            case "", "s", "sec", "second", "seconds": 1
            case "m", "min", "minute", "minutes": 60
            case "h", "hour", "hours": 3600
            case "d", "day", "days": 86400
            case "w", "week", "weeks": 604_800
            default: nil
            }
        return scale.flatMap { number >= 0 ? number * $0 : nil }
    }
}
