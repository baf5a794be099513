import DBus

/// Places, and what the node signs for the programs that work with them.
extension NighClient {
    public func places() async throws -> [Place] { [Place](reply: try await call(BusAPI.getPlaces)) }

    /// It replaces any place of that name.
    public func setPlace(_ place: Place) async throws {
        try await call(
            BusAPI.setPlace, .string(place.name), .string(place.region), .string(place.visibility?.rawValue ?? ""),
            .bool(place.notifies))
    }

    public func removePlace(named name: String) async throws { try await call(BusAPI.removePlace, .string(name)) }

    /// A report for a board: signed by the node, and sealed to that board. Times are seconds since 1970.
    public func sealReport(
        to board: String, office: String, date: String, counter: UInt64, heard: ClosedRange<Int64>, isPresent: Bool
    ) async throws -> [UInt8] {
        try await call(
            BusAPI.sealReport, .string(board), .string(office), .string(date), .uint64(counter),
            .int64(heard.lowerBound), .int64(heard.upperBound), .bool(isPresent)
        ).first?.bytes ?? []
    }

    /// The node's word that this Ed25519 key speaks for it in a room.
    public func signMembership(of room: String, key: [UInt8], name: String?) async throws -> [UInt8] {
        try await call(BusAPI.signMembership, .string(room), .bytes(key), .string(name ?? "")).first?.bytes ?? []
    }
}

extension [Place] {
    /// From the reply to `GetPlaces`.
    init(reply: [Value]) { self = reply.first?.list.compactMap(Place.init) ?? [] }
}
