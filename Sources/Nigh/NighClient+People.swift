import DBus

/// Names, friends and history.
extension NighClient {
    /// The name that peers are given when they connect; nil for none.
    public func setName(_ name: String?) async throws { try await call(BusAPI.setName, .string(name ?? "")) }

    /// Nil removes the label and, unless they are a friend, all that is kept of them.
    public func setLabel(_ label: String?, for id: String) async throws {
        try await call(BusAPI.setLabel, .string(id), .string(label ?? ""))
    }

    /// Friends and labelled peers.
    public func people() async throws -> [Person] {
        try await call(BusAPI.getPeople).first?.list.map(Person.init) ?? []
    }

    /// The text to give to a friend-to-be.
    public func invitation() async throws -> String { try await call(BusAPI.getInvitation).first?.string ?? "" }

    /// Adds all of them or none.
    @discardableResult
    public func addFriends(_ friends: [NewFriend]) async throws -> [Person] {
        try await call(BusAPI.addFriends, .list(friends.map(\.fields))).first?.list.map(Person.init) ?? []
    }

    /// Erases all that is kept of them.
    public func removeFriend(_ id: String) async throws { try await call(BusAPI.removeFriend, .string(id)) }

    public func setMuted(_ isMuted: Bool, for id: String) async throws {
        try await call(BusAPI.setMuted, .string(id), .bool(isMuted))
    }

    /// Trades invitations with someone nearby who does the same, and is visible to everyone meanwhile. Add them only
    /// if both people see the same code.
    public func meet(timeout: Duration = .seconds(120)) async throws -> (code: String, person: Person) {
        let reply = try await call(BusAPI.meet, waiting: timeout)
        return (reply.first?.string ?? "", Person(reply[at: 1]?.properties ?? [:]))
    }

    /// Oldest first: the encounters with one peer or with all, that ended at or after `time` in seconds since 1970.
    public func history(of id: String? = nil, since time: Double = 0) async throws -> [Encounter] {
        try await call(BusAPI.getHistory, .string(id ?? ""), .double(time)).first?.items.compactMap(Encounter.init)
            ?? []
    }

    public func clearHistory(of id: String? = nil) async throws {
        try await call(BusAPI.clearHistory, .string(id ?? ""))
    }
}
