import DBus

@_exported import struct Presence.BeaconFrame
@_exported import struct Presence.BeaconID
@_exported import enum Presence.PeerChange
@_exported import enum Presence.Proximity
@_exported import struct Presence.Region
@_exported import struct Presence.UUID128
@_exported import enum Presence.Visibility

/// The one definition of the bus API. docs/bus-api.md explains each member.
package enum BusAPI {
    package static let name = "org.nigh.Nigh1"
    package static let path: ObjectPath = "/org/nigh/Nigh1"
    package static let interface = "org.nigh.Nigh1.Manager"

    package static let startBroadcasting = Member("StartBroadcasting")
    package static let stopBroadcasting = Member("StopBroadcasting")
    package static let startDetecting = Member("StartDetecting")
    package static let stopDetecting = Member("StopDetecting")
    package static let setVisibility = Member("SetVisibility", in: ["visibility": "s", "seconds": "u"])
    package static let holdVisibility = Member("HoldVisibility", in: ["visibility": "s"])
    package static let pause = Member("Pause", in: ["seconds": "u"])
    package static let setCorrection = Member("SetCorrection", in: ["id": "s", "decibels": "d"])
    package static let getFoundDevices = Member("GetFoundDevices", out: ["ranges": "a{ss}"])
    package static let getPeers = Member("GetPeers", out: ["cursor": "s", "peers": "aa{sv}"])
    package static let waitForChanges = Member(
        "WaitForChanges", in: ["cursor": "s", "timeout_ms": "u"],
        out: ["next_cursor": "s", "reset": "b", "events": "aa{sv}"])
    package static let subscribe = Member("Subscribe", in: ["options": "a{sv}"])
    package static let unsubscribe = Member("Unsubscribe")

    package static let setName = Member("SetName", in: ["name": "s"])
    package static let setLabel = Member("SetLabel", in: ["id": "s", "label": "s"])
    package static let getPeople = Member("GetPeople", out: ["people": "aa{sv}"])
    package static let getInvitation = Member("GetInvitation", out: ["invitation": "s"])
    package static let addFriends = Member("AddFriends", in: ["friends": "aa{sv}"], out: ["people": "aa{sv}"])
    package static let removeFriend = Member("RemoveFriend", in: ["id": "s"])
    package static let setMuted = Member("SetMuted", in: ["id": "s", "muted": "b"])
    package static let meet = Member("Meet", in: ["timeout_ms": "u"], out: ["code": "s", "person": "a{sv}"])
    package static let getHistory = Member(
        "GetHistory", in: ["id": "s", "since": "d"], out: ["encounters": "a" + Encounter.signature])
    package static let clearHistory = Member("ClearHistory", in: ["id": "s"])

    package static let getPlaces = Member("GetPlaces", out: ["places": "aa{sv}"])
    package static let setPlace = Member(
        "SetPlace", in: ["name": "s", "region": "s", "visibility": "s", "notify": "b"])
    package static let removePlace = Member("RemovePlace", in: ["name": "s"])
    package static let sealReport = Member(
        "SealReport",
        in: [
            "board": "s", "office": "s", "date": "s", "counter": "t", "first_heard": "x", "last_heard": "x",
            "present": "b",
        ],
        out: ["report": "ay"])
    package static let signMembership = Member(
        "SignMembership", in: ["room": "s", "key": "ay", "name": "s"], out: ["membership": "ay"])

    package static let holdDetecting = Member("HoldDetecting")
    package static let monitorRegions = Member("MonitorRegions", in: ["regions": "as"])
    package static let rangeBeacons = Member("RangeBeacons", in: ["regions": "as"])
    package static let transmitBeacon = Member("TransmitBeacon", in: ["beacon": "s", "power_dbm": "i", "alone": "b"])
    package static let acceptChannels = Member("AcceptChannels", in: ["topic": "s"])
    package static let openChannel = Member(
        "OpenChannel", in: ["id": "s", "topic": "s", "timeout_ms": "u"], out: ["channel": "u", "peer": "a{sv}"])
    package static let send = Member("Send", in: ["channel": "u", "message": "ay"])
    package static let closeChannel = Member("CloseChannel", in: ["channel": "u"])

    package static let placeChanged = Member("PlaceChanged", out: ["event": "a{sv}"])
    package static let regionChanged = Member("RegionChanged", out: ["region": "s", "inside": "b"])
    package static let beaconsRanged = Member("BeaconsRanged", out: ["beacons": "aa{sv}"])
    package static let channelOpened = Member("ChannelOpened", out: ["channel": "u", "peer": "a{sv}"])
    package static let channelReceived = Member("ChannelReceived", out: ["channel": "u", "message": "ay"])
    package static let channelClosed = Member("ChannelClosed", out: ["channel": "u"])
    package static let leaseEnded = Member("LeaseEnded", out: ["reason": "s"])
    package static let stateChanged = Member("StateChanged", out: ["event": "a{sv}"])
    package static let foundDevices = Member("FoundDevices", out: ["ranges": "a{ss}"])
    package static let measured = Member("Measured", out: ["measurement": "a{sv}"])
    package static let signalsMissed = Member("SignalsMissed")

    package static func signal(for change: PeerChange) -> Member {
        let name =
            switch change {
            case .arrived: "PeerArrived"
            case .range: "PeerRangeChanged"
            case .left: "PeerLeft"
            case .changed: "PeerChanged"
            }
        return Member(name, out: ["event": "a{sv}"])
    }

    package static var signals: [Member] {
        PeerChange.allCases.map(signal) + [stateChanged, placeChanged, foundDevices, measured, signalsMissed]
            + [regionChanged, beaconsRanged, channelOpened, channelReceived, channelClosed, leaseEnded]
    }

    package static func encode(_ ranges: some Sequence<(id: String, range: Proximity)>) -> Value {
        .array(of: "{ss}", ranges.map { .entry(.string($0.id), .string($0.range.rawValue)) })
    }

    static func decodeRanges(_ value: Value?) -> [String: Proximity] {
        (value?.entries ?? []).reduce(into: [:]) { $0[$1.key.string ?? ""] = $1.value.string.flatMap(Proximity.init) }
    }
}
