import Presence

/// The host's side of a toss. The app leaves every minor 0, so Nigh uses the upper half of them to break ties.
public struct TossHost {
    public enum Phase: Equatable, Sendable {
        case ready
        case showing(winner: BeaconID, until: Seconds)
        /// Back at major 0, for long enough that every guest has seen the last toss end.
        case resting(until: Seconds)
    }

    public enum Refusal: Error { case nobody, tooSoon }

    /// In a result, it says that the winner's minor is not one of Nigh's.
    static let foreignMinor: UInt16 = 0x8000

    private static let showTime: Seconds = 30
    private static let restTime = 2 * TossGuest.resultMemory + 2

    public private(set) var phase = Phase.ready

    public init() {}

    public var beacon: BeaconID {
        guard case .showing(let winner, _) = phase else { return BeaconID(Bouquet.host) }
        return BeaconID(Bouquet.host, major: winner.major, minor: max(winner.minor, Self.foreignMinor))
    }

    public static func guests(among heard: [BeaconID]) -> [BeaconID] {
        heard.filter { $0.uuid == Bouquet.guest && $0.major != 0 }
    }

    @discardableResult
    public mutating func toss(among heard: [BeaconID], at time: Seconds, using random: inout some RandomNumberGenerator)
        throws(Refusal) -> BeaconID
    {
        guard phase == .ready else { throw .tooSoon }
        guard let winner = Self.guests(among: heard).randomElement(using: &random) else { throw .nobody }
        phase = .showing(winner: winner, until: time + Self.showTime)
        return winner
    }

    public mutating func advance(to time: Seconds) {
        switch phase {
        case .showing(_, let end) where time >= end: phase = .resting(until: time + Self.restTime)
        case .resting(let end) where time >= end: phase = .ready
        case .ready, .showing, .resting: break
        }
    }
}
