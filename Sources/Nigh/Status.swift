import DBus

public struct Status: Equatable, Sendable {
    public enum State: String, Sendable {
        case running, stopped
        /// It should be listening, but cannot. An empty list then says nothing of who is near.
        case blind
    }

    /// How the radio is being used. It changes all the time, so no event announces it.
    public struct Activity: Equatable, Sendable {
        /// The share of the last minute spent scanning, from 0 to 1.
        public var scanDuty = 0.0
        public var scanReason = ""
        /// The process IDs of the subscribers that asked for speed.
        public var fastClients: [Int] = []
        /// In milliseconds, as really in force; 0 with no adapter.
        public var advertisingInterval = 0

        package init() {}
    }

    /// This node's specific UUID.
    public var id = ""
    /// The name that it gives to peers.
    public var name: String?
    public var state = State.blind
    public var reason = ""
    public var visibility = Visibility.none
    /// What the user chose, whatever programs, places and a pause make of it.
    public var chosenVisibility = Visibility.none
    public var isDetecting = false
    public var isBluetoothAvailable = false
    public var isOnAir = false
    public var onAirReason = ""
    /// Programs' beacons are on the air, whatever the visibility.
    public var isTransmitting = false
    /// Why a program's beacon is not.
    public var beaconFailure: String?
    /// Nil in events.
    public var activity: Activity?

    /// Each field's key in events and JSON, and its name as a property.
    private static let propertyNames = [
        "id": "Identifier", "name": "Name", "state": "State", "reason": "StateReason", "visibility": "Visibility",
        "chosen_visibility": "ChosenVisibility", "detecting": "Detecting", "bluetooth_available": "BluetoothAvailable",
        "on_air": "OnAir",
        "on_air_reason": "OnAirReason", "transmitting": "Transmitting", "beacon_failure": "BeaconFailure",
        "scan_duty": "ScanDuty", "scan_reason": "ScanReason",
        "fast_clients": "FastClients", "advertising_interval_ms": "AdvertisingInterval",
    ]

    package init() {}

    init(properties: Properties) { self.init(fields: Self.propertyNames.compactMapValues { properties[$0] }) }

    init(fields: Properties) {
        id = fields["id"]?.string ?? ""
        name = fields.text("name")
        state = fields["state"]?.string.flatMap(State.init) ?? .blind
        reason = fields["reason"]?.string ?? ""
        visibility = fields["visibility"]?.string.flatMap(Visibility.init) ?? .none
        chosenVisibility = fields["chosen_visibility"]?.string.flatMap(Visibility.init) ?? .none
        isDetecting = fields["detecting"] == .bool(true)
        isBluetoothAvailable = fields["bluetooth_available"] == .bool(true)
        isOnAir = fields["on_air"] == .bool(true)
        onAirReason = fields["on_air_reason"]?.string ?? ""
        (isTransmitting, beaconFailure) = (fields["transmitting"] == .bool(true), fields.text("beacon_failure"))
        guard let duty = fields["scan_duty"]?.double else { return }
        activity = Activity()
        activity?.scanDuty = duty
        activity?.scanReason = fields["scan_reason"]?.string ?? ""
        activity?.fastClients = fields["fast_clients"]?.items.compactMap(\.integer) ?? []
        activity?.advertisingInterval = fields["advertising_interval_ms"]?.integer ?? 0
    }

    /// What keeps a program that listens and transmits from working, if anything.
    public var trouble: String? { state == .running ? beaconFailure : reason }

    package var summary: String { "\(state). " + (onAirReason == reason ? "" : onAirReason + " ") + reason }

    package var fields: Properties {
        var fields: Properties = [
            "id": .string(id), "name": .string(name ?? ""), "state": .string(state.rawValue), "reason": .string(reason),
            "visibility": .string(visibility.rawValue), "chosen_visibility": .string(chosenVisibility.rawValue),
            "detecting": .bool(isDetecting),
            "bluetooth_available": .bool(isBluetoothAvailable), "on_air": .bool(isOnAir),
            "on_air_reason": .string(onAirReason), "transmitting": .bool(isTransmitting),
            "beacon_failure": .string(beaconFailure ?? ""),
        ]
        guard let activity else { return fields }
        fields["scan_duty"] = .double(activity.scanDuty)
        fields["scan_reason"] = .string(activity.scanReason)
        fields["fast_clients"] = .array(of: "u", activity.fastClients.map { .uint32(UInt32(clamping: $0)) })
        fields["advertising_interval_ms"] = .uint32(UInt32(clamping: activity.advertisingInterval))
        return fields
    }

    package var properties: Properties {
        fields.reduce(into: [:]) { $0[Self.propertyNames[$1.key] ?? $1.key] = $1.value }
    }
}
