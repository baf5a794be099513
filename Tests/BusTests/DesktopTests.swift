import Linux
import Nigh
import Testing

/// Against dunst, a real notification daemon. It needs a display, which `make test-desktop` supplies.
@Suite(.enabled(if: ThisProcess.environment("NIGH_TEST_DESKTOP") != nil)) struct DesktopTests {
    @Test func aGuestWhoAskedIsToldOfAToss() async throws {
        let guest = try await World.running()
        let dunst = try Command(
            ["stdbuf", "-oL", "dunst", "-config", "/dev/null", "-print"], environment: guest.environment)
        let listing = ["busctl", "--address=" + guest.bus.address, "list"]
        try await until("dunst is up") { try await Command(listing).finished().output.contains("Notifications") }
        try await guest.nighctl("toss", "--notify")
        let (agent, host) = (try guest.startAgent(), try await World.fresh(beside: guest))
        let toss = try host.spawn("toss", "--host")
        try await dunst.prints("To join, run: nighctl toss")
        #expect(agent.errors == "" && toss.status == nil)
    }

    @Test func eachFriendIsAnnouncedOnceWhicheverSideRestarts() async throws {
        let world = try await World.running()
        let session = ["DBUS_SESSION_BUS_ADDRESS": world.bus.address]
        let muted = try await world.addFriend("Muted", metres: nil)
        try await world.client.setMuted(true, for: muted.id)
        try await world.move(muted, to: 2)
        let first = try await world.addFriend(nil, name: "<b>Sam</b>")
        var agent = try world.startAgent()
        try await until("it has tried in vain") { agent.errors.contains("Cannot show") }
        let dunst = try Command(["stdbuf", "-oL", "dunst", "-config", "/dev/null", "-print"], environment: session)
        try await dunst.prints("Sam")

        try await world.stopDaemon(by: .kill)
        try await world.startDaemon()
        try await world.lists(first.id)
        try await world.addFriend("Second")
        try await dunst.prints("Second is near")
        try await until("that is stored") {
            try Files.read(world.path("user/nigh/agent.json")).ranges(of: "announced").count == 2
        }

        agent.process.send(.kill)
        try await world.lists(world.addFriend("Third").id)
        agent = try world.startAgent()
        try await dunst.prints("Third is near")
        let summaries = dunst.output.matches(of: /summary: '(.*)'/).map(\.1)
        #expect(summaries == ["A friend who says \"<b>Sam</b>\" is near", "Second is near", "Third is near"])
    }
}
