import Nigh
import Presence

/// What each client has asked to hear.
struct Leases {
    private struct Lease {
        var holdsDetecting = false
        /// With what it was last told of each.
        var monitored: [Region: Bool?] = [:]
        var ranged: [Region] = []
    }

    private var leases: [String: Lease] = [:]

    var regions: Set<Region> { Set(leases.values.flatMap { $0.monitored.keys + $0.ranged }) }

    var listeningClients: [String] { leases.filter(\.value.holdsDetecting).map(\.key) }

    var ranged: [(client: String, regions: [Region])] {
        leases.filter { !$0.value.ranged.isEmpty }.map { ($0.key, $0.value.ranged) }
    }

    mutating func holdDetecting(for client: String) { leases[client, default: Lease()].holdsDetecting = true }

    mutating func monitor(_ regions: [Region], for client: String) {
        leases[client, default: Lease()].monitored = Dictionary(regions.map { ($0, nil) }) { first, _ in first }
    }

    mutating func range(_ regions: [Region], for client: String) { leases[client, default: Lease()].ranged = regions }

    mutating func forget(_ client: String) { leases[client] = nil }

    /// What clients have not been told yet. They count as told from now on.
    mutating func crossings(by beacons: BeaconTable) -> [(client: String, region: Region, isInside: Bool)] {
        var news: [(String, Region, Bool)] = []
        for (client, lease) in leases {
            for (region, told) in lease.monitored {
                let whereabouts = beacons.whereabouts(in: region)
                guard whereabouts != .unknown, told != (whereabouts == .inside) else { continue }
                leases[client]?.monitored[region] = whereabouts == .inside
                news.append((client, region, whereabouts == .inside))
            }
        }
        return news
    }
}
