import Identity
import Presence

/// What a room's beacon says: a major made of its name, and a minor made of its host's key.
public struct RoomCode: Hashable, Sendable, CustomStringConvertible {
    public static let uuid = UUID128("E322C5CB-FA4E-46D1-8ED9-4A1AC6B3BA58")!

    public let beacon: BeaconID

    public init(_ beacon: BeaconID) { self.beacon = beacon }

    package init(name: String, hostKey: [UInt8]) {
        beacon = BeaconID(Self.uuid, major: Self.major(for: name), minor: UInt16(bigEndian: hostKey.prefix(2)))
    }

    public var description: String { "\(beacon.major.hex)-\(beacon.minor.hex)" }

    /// Whether the user means this room, by its code or its name.
    public func answers(to text: String) -> Bool {
        text.uppercased() == description || Self.major(for: text) == beacon.major
    }

    var topic: String { "nigh chat v1 \(self)" }

    private static func major(for name: String) -> UInt16 {
        UInt16(name.lowercased().filter { !$0.isWhitespace }.fnv1a >> 16)
    }
}
