import DBus
import Linux
import Nigh
import Presence
import Systemd

/// A desktop notification that a friend is near.
struct Notification {
    private static let service = "org.freedesktop.Notifications"

    /// Names go here and nowhere else: the specification allows markup in the body only.
    private let summary: String
    private let body: String

    init(of friend: Peer) {
        summary =
            friend.label.map { "\($0) is near" } ?? friend.claimedName.map { "A friend who says \($0.quoted) is near" }
            ?? "The friend \(friend.id.prefix(8)) is near"
        body = "About \(max(Int(friend.distance.rounded()), 1)) m away."
    }

    init(of place: Place) {
        let isToss = Region(place.region) == Bouquet.waitingHost
        summary = isToss ? "Someone near is about to toss a bouquet" : "You are at \(place.name)"
        body = isToss ? "To join, run: nighctl toss" : ""
    }

    func show() throws {
        let loop = try EventLoop()
        let standardAddress = "unix:path=/run/user/\(ThisProcess.user)/bus"
        let session = try Connection(
            address: ThisProcess.environment("DBUS_SESSION_BUS_ADDRESS") ?? standardAddress, on: loop)
        let arguments: [Value] = [
            .string("Nigh"), .uint32(0), .string("avatar-default"), .string(summary), .string(body), .strings([]),
            .properties(["category": .string("presence.online")]), .int32(-1),
        ]
        var answer = Result<[Value], BusError>.success([])
        session.call(
            .call(Self.service, "/org/freedesktop/Notifications", Self.service, "Notify", arguments), timeout: 10
        ) {
            answer = $0
            loop.stop()
        }
        _ = withExtendedLifetime(session) { loop.run() }
        _ = try answer.get()
    }
}
