/// A set of beacons: those with a UUID, and perhaps a major, and then perhaps a minor.
public struct Region: Hashable, Sendable, CustomStringConvertible {
    /// Every beacon.
    public static let all = Region(uuid: nil, major: nil, minor: nil)
    public static let examples = "UUID, UUID/MAJOR or UUID/MAJOR/MINOR, with numbers from 0 to 65535"

    public let uuid: UUID128?
    public let major: UInt16?
    public let minor: UInt16?

    private init(uuid: UUID128?, major: UInt16?, minor: UInt16?) {
        (self.uuid, self.major, self.minor) = (uuid, major, minor)
    }

    public init(_ uuid: UUID128, major: UInt16? = nil) { self.init(uuid: uuid, major: major, minor: nil) }

    public init(_ beacon: BeaconID) { self.init(uuid: beacon.uuid, major: beacon.major, minor: beacon.minor) }

    /// From its `description`. Beacon makers' apps also show UUIDs in lower case, and with no hyphens.
    public init?(_ text: String) {
        let parts = text.split { "/:,".contains($0) || $0.isWhitespace }
        guard parts != ["*"] else {
            self = .all
            return
        }
        let numbers = parts.dropFirst().compactMap { UInt16($0) }
        guard let uuid = parts.first.flatMap({ UUID128(String($0)) ?? UUID128(digits: $0.utf8) }), parts.count <= 3,
            numbers.count == parts.count - 1
        else { return nil }
        self.init(uuid: uuid, major: numbers.first, minor: numbers.dropFirst().first)
    }

    public var description: String {
        (uuid?.text ?? "*") + [major, minor].compactMap { $0.map { "/\($0)" } }.joined()
    }

    public func contains(_ beacon: BeaconID) -> Bool {
        uuid ?? beacon.uuid == beacon.uuid && major ?? beacon.major == beacon.major
            && minor ?? beacon.minor == beacon.minor
    }
}

/// What tells one beacon from another. Its address does not, since that may change with every packet.
public struct BeaconID: Hashable, Sendable, CustomStringConvertible {
    public var uuid: UUID128
    public var major: UInt16
    public var minor: UInt16

    public init(_ uuid: UUID128, major: UInt16 = 0, minor: UInt16 = 0) {
        (self.uuid, self.major, self.minor) = (uuid, major, minor)
    }

    /// A number that the region leaves open is 0.
    public init?(in region: Region) {
        guard let uuid = region.uuid else { return nil }
        self.init(uuid, major: region.major ?? 0, minor: region.minor ?? 0)
    }

    public var description: String { Region(self).description }

    var regions: [Region] { [.all, Region(uuid), Region(uuid, major: major), Region(self)] }
}
