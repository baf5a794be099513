import Presence

/// A guest's side of a toss.
public struct TossGuest {
    public enum Phase: String, Sendable {
        /// No host is waiting to toss.
        case searching
        case joined, won, lost
    }

    /// A result that was heard this lately is still being shown, whatever another host says.
    static let resultMemory: Seconds = 3

    public let id: BeaconID
    public private(set) var phase = Phase.searching

    private var joinedAt: Seconds = 0

    public init(using random: inout some RandomNumberGenerator) {
        self.init(
            number: .random(in: 1 ... .max, using: &random),
            tieBreak: .random(in: TossHost.foreignMinor + 1 ... .max, using: &random))
    }

    package init(number: UInt16, tieBreak: UInt16) { id = BeaconID(Bouquet.guest, major: number, minor: tieBreak) }

    /// Hosts, and guests with the same number.
    public var regions: [Region] { [Region(Bouquet.host), Region(Bouquet.guest, major: id.major)] }

    /// Nothing is sent until a host is heard, so that only guests who will see the result are in the draw.
    public var beacon: BeaconID? { phase == .searching ? nil : id }

    /// Takes the beacons in its regions, each with when it was last heard. Returns whether the phase changed.
    public mutating func take(_ heard: [(id: BeaconID, time: Seconds)]) -> Bool {
        let hosts = heard.filter { $0.id.uuid == Bouquet.host }
        let result = hosts.filter { $0.id.major != 0 }.max { $0.time < $1.time }
        let waiting = hosts.filter { $0.id.major == 0 }.map(\.time).max()
        let before = phase
        if phase == .joined, let result, result.time > joinedAt {
            phase = isWinner(of: result.id, among: heard.map(\.id)) ? .won : .lost
        } else if phase != .joined, let waiting, waiting > (result?.time ?? -.infinity) + Self.resultMemory {
            (phase, joinedAt) = (.joined, waiting)
        } else if hosts.isEmpty {
            phase = .searching
        }
        return phase != before
    }

    /// The app names only a number. Of the Nigh guests who have it, the lowest minor then wins.
    private func isWinner(of result: BeaconID, among heard: [BeaconID]) -> Bool {
        guard result.major == id.major else { return false }
        guard result.minor < TossHost.foreignMinor else { return result.minor == id.minor }
        return !heard.contains {
            $0.uuid == id.uuid && $0.major == id.major && (TossHost.foreignMinor + 1..<id.minor).contains($0.minor)
        }
    }
}
