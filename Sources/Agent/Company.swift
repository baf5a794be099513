import JSON
import Nigh
import Presence

/// The agent's memory of who is near and who has been announced. Times are on the wall clock, so it can be stored.
package struct Company: StoredJSON, Equatable {
    package struct News: Equatable, Sendable {
        package let change: PeerChange
        package let peer: Peer
    }

    private struct Member: Codable, Equatable {
        /// Nil once they have left.
        var peer: Peer?
        var seen: Seconds
        var announced: Seconds?
        var isOwedAnnouncement = false
    }

    package static let currentVersion = 1
    /// Between two announcements of one friend. Someone unseen for this long is forgotten, with no departure.
    private static let hour: Seconds = 3600
    /// A daemon that has just started, or woken, has this long to hear someone again.
    private static let grace: Seconds = 30

    package private(set) var version = currentVersion
    private var members: [String: Member] = [:]
    private var missingSince: [String: Seconds] = [:]

    /// The places that we are in.
    private var stays: [String: Place] = [:]
    private var doubtedSince: [String: Seconds] = [:]

    private enum CodingKeys: CodingKey { case version, members, stays }

    package init() {}

    /// Friends who have come, and have not been announced yet.
    package var owed: [Peer] { members.values.filter(\.isOwedAnnouncement).compactMap(\.peer).sorted { $0.id < $1.id } }
    /// Another snapshot should come soon.
    package var isUnsettled: Bool { !missingSince.isEmpty || !doubtedSince.isEmpty || !owed.isEmpty }

    package mutating func settle(_ id: String, announcedAt time: Seconds?) {
        members[id]?.isOwedAnnouncement = false
        if let time { members[id]?.announced = time }
    }

    package mutating func take(_ change: PeerChange, of peer: Peer, at time: Seconds) -> [News] {
        forgetThoseLongUnseen(at: time)
        return change == .left ? part(from: peer) : see(peer, at: time)
    }

    /// Absence from a snapshot counts only while the daemon listens.
    package mutating func take(snapshot peers: [Peer], isListening: Bool, at time: Seconds) -> [News] {
        forgetThoseLongUnseen(at: time)
        var news = peers.flatMap { see($0, at: time) }
        let listed = Set(peers.map(\.id))
        let missing = isListening ? members.values.compactMap(\.peer).filter { !listed.contains($0.id) } : []
        missingSince = Dictionary(uniqueKeysWithValues: missing.map { ($0.id, missingSince[$0.id] ?? time) })
        for peer in missing where abs(time - (missingSince[peer.id] ?? time)) >= Self.grace { news += part(from: peer) }
        return news
    }

    /// Returns it, if it is news.
    package mutating func take(_ place: Place) -> [Place] {
        doubtedSince[place.name] = nil
        let wasInside = exchange(&stays[place.name], with: place.isInside ? place : nil) != nil
        return wasInside == place.isInside ? [] : [place]
    }

    package mutating func take(places: [Place], isListening: Bool, at time: Seconds) -> [Place] {
        let entered = places.filter(\.isInside)
        let missing = stays.values.filter { place in isListening && !entered.contains { $0.name == place.name } }
        doubtedSince = Dictionary(uniqueKeysWithValues: missing.map { ($0.name, doubtedSince[$0.name] ?? time) })
        let exited = missing.filter { abs(time - (doubtedSince[$0.name] ?? time)) >= Self.grace }.map(\.exited)
        return (exited + entered).flatMap { take($0) }
    }

    private mutating func see(_ peer: Peer, at time: Seconds) -> [News] {
        missingSince[peer.id] = nil
        guard peer.isKnown else {
            members[peer.id] = nil
            return []
        }
        var member = members[peer.id] ?? Member(seen: time)
        let before = exchange(&member.peer, with: peer)
        member.seen = time
        if peer.isFriend && before?.isFriend != true {
            member.isOwedAnnouncement = member.announced.map { abs(time - $0) >= Self.hour } ?? true
        }
        members[peer.id] = member
        return before?.range == peer.range ? [] : [News(change: before == nil ? .arrived : .range, peer: peer)]
    }

    private mutating func part(from peer: Peer) -> [News] {
        missingSince[peer.id] = nil
        guard var gone = members[peer.id]?.peer.take() else { return [] }
        gone.range = .unknown
        return [News(change: .left, peer: gone)]
    }

    private mutating func forgetThoseLongUnseen(at time: Seconds) {
        members = members.filter { abs(time - $1.seen) < Self.hour }
    }
}
