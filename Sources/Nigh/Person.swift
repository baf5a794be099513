import DBus

/// A friend or a labelled peer, whether near or not.
public struct Person: Equatable, Sendable, Identifiable {
    public var id: String
    /// The user's name for them.
    public var label: String?
    /// From their invitation: treat it as untrusted text.
    public var claimedName: String?
    /// Nil unless they are a friend.
    public var invitation: String?
    /// The agent shows no notification for them.
    public var isMuted: Bool

    package init(id: String, label: String?, claimedName: String?, invitation: String?, isMuted: Bool) {
        (self.id, self.label, self.claimedName, self.invitation, self.isMuted) = (
            id, label, claimedName, invitation, isMuted
        )
    }

    init(_ fields: Properties) {
        self.init(
            id: fields["id"]?.string ?? "", label: fields.text("label"), claimedName: fields.text("claimed_name"),
            invitation: fields.text("invitation"), isMuted: fields["muted"] == .bool(true))
    }

    public var isFriend: Bool { invitation != nil }

    package var fields: Properties {
        [
            "id": .string(id), "label": .string(label ?? ""), "claimed_name": .string(claimedName ?? ""),
            "friend": .bool(isFriend), "invitation": .string(invitation ?? ""), "muted": .bool(isMuted),
        ]
    }
}

/// Someone to add as a friend. What is nil stays as it was.
public struct NewFriend: Equatable, Sendable {
    public var invitation: String
    public var label: String?
    public var isMuted: Bool?

    public init(invitation: String, label: String? = nil, isMuted: Bool? = nil) {
        (self.invitation, self.label, self.isMuted) = (invitation, label, isMuted)
    }

    package init(_ fields: Properties) {
        self.init(
            invitation: fields["invitation"]?.string ?? "", label: fields.text("label"), isMuted: fields["muted"]?.bool)
    }

    var fields: Properties {
        ["invitation": .string(invitation), "label": label.map(Value.string), "muted": isMuted.map(Value.bool)]
            .compactMapValues(\.self)
    }
}

extension Properties {
    func text(_ key: String) -> String? { self[key]?.text }
}

extension Value {
    package static func list(_ items: [Properties]) -> Value { .array(of: "a{sv}", items.map(Value.properties)) }

    /// Nil for the empty string, which stands for "none" on the bus.
    package var text: String? { string.flatMap { $0.isEmpty ? nil : $0 } }
    package var list: [Properties] { items.compactMap(\.properties) }
}
