import DBus

@_exported import enum Presence.PeerChange
@_exported import enum Presence.Proximity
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
    package static let getHistory = Member("GetHistory", in: ["id": "s", "since": "d"], out: ["encounters": "aa{sv}"])
    package static let clearHistory = Member("ClearHistory", in: ["id": "s"])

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
        PeerChange.allCases.map(signal) + [stateChanged, foundDevices, measured, signalsMissed]
    }

    package static func encode(_ ranges: some Sequence<(id: String, range: Proximity)>) -> Value {
        .array(of: "{ss}", ranges.map { .entry(.string($0.id), .string($0.range.rawValue)) })
    }

    static func decodeRanges(_ value: Value?) -> [String: Proximity] {
        (value?.entries ?? []).reduce(into: [:]) { $0[$1.key.string ?? ""] = $1.value.string.flatMap(Proximity.init) }
    }
}
