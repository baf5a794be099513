import Nigh
import Presence

/// Someone in a room. The ID is proved; the name is what they chose to say.
public struct Participant: Equatable, Sendable {
    public let id: String
    public let name: String?
    public let isHost: Bool
    /// From the host.
    public var range: Proximity
}

public enum Departure: String, Codable, Sendable {
    case quit
    case outOfRange = "out_of_range"
    /// Nothing came from them for too long.
    case lost
    case removed
}

public enum Dismissal: String, Codable, Error, Sendable { case full, removed, closed }

public enum ChatEvent: Equatable, Sendable {
    /// We are in the room, for the first time or again.
    case entered(room: String, members: [Participant])
    /// We are out of it, and rejoin when we can.
    case away(Departure)
    /// Our own come too, once the room has them. The time is the sender's, in seconds since 1970.
    case message(String, from: Participant, time: Seconds)
    case joined(Participant)
    case moved(Participant)
    case left(Participant, Departure, missed: Int)
    case undelivered(String, reason: String)
    /// The room is on this broker. Answer with `allowBroker`, or leave.
    case brokerOffered(String)
    /// Something is wrong with the radio or the broker, or with nil no longer is.
    case trouble(String?)
}

/// How a message travels between a host and one guest.
package enum Route: Hashable, Sendable {
    case channel(UInt32)
    /// By the pair's name.
    case broker(String)

    package init(topic: String) { self = .broker(String(topic.split(separator: "/").last ?? "")) }
}

package enum RoomInput: Sendable {
    case opened(Channel)
    case received([UInt8], Route)
    case closed(channel: UInt32)
    case broker(isUp: Bool)
    /// Of the room's beacon.
    case range(Proximity)
    /// With the time on the wall clock.
    case say(String, time: Seconds)
    case remove(id: String)
    case allowBroker
    case leave
    case tick
}

package enum RoomEffect: Equatable, Sendable {
    case send([UInt8], onChannel: UInt32)
    case close(channel: UInt32)
    /// In place of any earlier subscription.
    case subscribe(filter: String)
    case publish([UInt8], topic: String)
    case show(ChatEvent)
    case end(Dismissal?)
}

/// A host or a guest: inputs and the time go in, and effects come out.
package protocol RoomSide {
    /// The topic on which it waits for a channel just now, if it does.
    var awaitedTopic: String? { get }
    /// A program that has more to say should wait until this holds.
    var canTakeMore: Bool { get }
    /// All that it has said has arrived.
    var isSettled: Bool { get }

    mutating func handle(_ input: RoomInput, at time: Seconds) -> [RoomEffect]
}

enum RoomTimes {
    /// Each side says something at least this often.
    static let heartbeat: Seconds = 5
    /// A longer silence ends a seat. A dropped link is made again well within it.
    static let silence: Seconds = 20
    /// For a guest's user to allow a broker.
    static let offer: Seconds = 120
}
