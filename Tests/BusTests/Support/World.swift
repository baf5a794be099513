import DBus
import Linux
import Nigh
import Simulator
import Systemd
import Testing

/// Those of neighbouring worlds share a thread.
final class StandIns {
    let loop: EventLoop
    var all: [StandIn] = []

    init(on loop: EventLoop) { self.loop = loop }
}

/// The real nighd on a private bus, with the simulator in place of everything beneath it.
final class World {
    let folder: TemporaryFolder
    let bus: PrivateBus
    let client: NighClient
    private(set) var daemon: Child?
    private let thread: LoopThread<StandIns>
    private let number: Int
    private var subscription: Task<Void, any Error>?

    /// Starts nothing but the bus and bluetoothd.
    init(
        bus program: PrivateBus.Program = .chosen, beside other: World? = nil,
        prepare: @escaping @Sendable (StandIn) -> Void = { _ in }
    )
        async throws
    {
        folder = try TemporaryFolder()
        bus = try PrivateBus(in: folder.path, program: program)
        thread = if let other { other.thread } else { try await LoopThread { StandIns(on: $0) } }
        number = try await thread.run { [address = bus.address, path = folder.path] standIns in
            let standIn = try StandIn(on: standIns.loop, busAddress: address, folder: path, number: standIns.all.count)
            standIn.air.fading = 0
            prepare(standIn)
            try standIn.startBluetoothd()
            standIns.all.append(standIn)
            return standIns.all.count - 1
        }
        client = try await NighClient(busAddress: bus.address)
        try configure("")
    }

    /// With the daemon on the air, and a subscriber that asks for speed.
    static func running(fast: Bool = true, prepare: @escaping @Sendable (StandIn) -> Void = { _ in }) async throws
        -> World
    {
        let world = try await World(prepare: prepare)
        try await world.startDaemon()
        try await world.client.startBroadcasting()
        try await world.client.startDetecting()
        if fast { world.subscription = Task { [client = world.client] in for try await _ in client.events(.fast) {} } }
        return world
    }

    /// With the daemon as it is after installation; in range of `other`, if there is one.
    static func fresh(beside other: World? = nil, isLegacy: Bool = false) async throws -> World {
        let world = try await World(beside: other) { $0.quirks.hasExtendedAdvertising = !isLegacy }
        try await world.startDaemon()
        if let other { try await world.setDistance(to: other, metres: 2) }
        return world
    }

    func setDistance(to other: World, metres: Double?) async throws {
        try await thread.run { [number, theirs = other.number] in
            $0.all[number].setDistance(to: $0.all[theirs], metres: metres)
        }
    }

    deinit {
        subscription?.cancel()
        daemon = nil
    }

    func path(_ name: String) -> String { "\(folder.path)/\(name)" }

    /// What the daemon would have sent to the journal, a line for each entry.
    var log: String { (try? Files.read(path("log"))) ?? "" }

    func configure(_ lines: String) throws { try Files.replace(path("nighd.conf"), with: "[Nigh]\n\(lines)\n") }

    var daemonCommand: [String] {
        [program("nighd"), "--bus", bus.address, "--config", path("nighd.conf"), "--state-dir", path("state")]
            + ["--simulated-radio", folder.path]
    }

    func startDaemon() async throws {
        daemon = try Child(daemonCommand, output: path("log"), errors: path("log"))
        try await until("the daemon answers") { (try? await client.status()) != nil }
    }

    func stopDaemon(by signal: Child.Signal = .terminate) async throws {
        daemon?.send(signal)
        try await until("the daemon has ended") { daemon?.exitStatus != nil }
    }

    @discardableResult
    func radio<Result: Sendable>(_ job: @escaping @Sendable (StandIn) throws -> Result) async throws -> Result {
        try await thread.run { [number] in try job($0.all[number]) }
    }

    /// For a job that ends later, as a device's request to the daemon does.
    func radio(awaiting job: @escaping @Sendable (StandIn, @escaping Connection.Reply) -> Void) async throws -> [Value]
    {
        try await thread.answer { [number] standIns, finish in job(standIns.all[number], finish) }
    }

    func radioReaches(
        _ what: Comment, at place: SourceLocation = #_sourceLocation, _ condition: @escaping @Sendable (StandIn) -> Bool
    ) async throws {
        try await until(what, at: place) { try await radio(condition) }
    }

    func statusReaches(_ what: Comment, at place: SourceLocation = #_sourceLocation, _ condition: (Status) -> Bool)
        async throws
    {
        try await until(what, at: place) { condition(try await client.status()) }
    }

    @discardableResult
    func add(_ kind: Gadget.Kind, metres: Double? = 2, prepare: @escaping @Sendable (Gadget) -> Void = { _ in })
        async throws -> Handle
    {
        try await radio { standIn in
            let gadget = standIn.air.add(kind, metres: metres)
            prepare(gadget)
            return Handle(index: standIn.air.gadgets.count - 1, id: gadget.id)
        }
    }

    @discardableResult
    func addBeacon(_ id: BeaconID, metres: Double? = 2) async throws -> Handle {
        let handle = try await add(.beacon, metres: metres)
        try await radio { $0.air.setBeacon(id, of: $0[handle]) }
        return handle
    }

    func move(_ handle: Handle, to metres: Double?) async throws { try await radio { $0[handle].metres = metres } }

    func lists(
        _ id: String, at place: SourceLocation = #_sourceLocation, where condition: (Peer) -> Bool = { _ in true }
    ) async throws {
        try await until("\(id) is listed", at: place) {
            try await client.peers().contains { $0.id == id && condition($0) }
        }
    }

    /// Waits for this many more scan bursts to begin.
    func scans(_ count: Int) async throws {
        let before = try await radio { $0.adapter!.discovery.starts.count }
        try await radioReaches("it scans again") { $0.adapter!.discovery.starts.count >= before + count }
    }
}

/// A gadget, as named from outside the simulator's thread.
struct Handle: Sendable {
    let index: Int
    let id: String
}

extension StandIn {
    subscript(handle: Handle) -> Gadget { air.gadgets[handle.index] }

    func device(_ handle: Handle) -> FakeDevice { adapter!.device(for: self[handle]) }

    var isOnAir: Bool { adapter?.registrar.invitation != nil }

    /// Calls that would touch what is the user's, or hand a peer to bluetoothd's plugins.
    var forbiddenCalls: [String] {
        ["Connect", "Disconnect", "Pair", "RemoveDevice", "Set"].filter { calls[$0] != nil }
    }
}

extension PrivateBus.Program {
    static var chosen: Self { ThisProcess.environment("NIGH_TEST_BUS").flatMap(Self.init) ?? .daemon }
}

func program(_ name: String) -> String { Files.directory(of: ThisProcess.executable) + name }

/// The deadline only decides how soon a failure shows.
func until(_ what: Comment, at place: SourceLocation = #_sourceLocation, _ condition: () async throws -> Bool)
    async throws
{
    let deadline = Clocks.uptime + 90
    while try await !condition() {
        try #require(Clocks.uptime < deadline, "waited in vain until \(what)", sourceLocation: place)
        try await Task.sleep(for: .milliseconds(150))
    }
}
