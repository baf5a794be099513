import Arguments
import BlueZ
import DBus
import Linux
import Nigh
import Systemd

/// What `make run` starts: the real nighd and nighctl, with nothing installed and nothing left behind.
final class Demo {
    static let syntax = Syntax(
        "nigh-sim run",
        summary: "Show who is near: with the Bluetooth adapter if there is one, else in a simulated office",
        options: [Option("simulated", "Use the simulated office even if there is an adapter")])

    private let loop: EventLoop
    private let folder: TemporaryFolder
    private let timer: Timer
    private var bus: PrivateBus?
    private var scene: (StandIn, Office)?
    private var daemon: Child?
    private var client: Child?

    static func run(_ arguments: Arguments) throws -> Int32 {
        let demo = try Demo()
        try demo.begin(mustSimulate: arguments.has("simulated"))
        return demo.loop.run()
    }

    private init() throws {
        loop = try EventLoop()
        loop.stopOnTermination()
        folder = try TemporaryFolder()
        timer = Timer(on: loop)
    }

    /// Each ends before what it depends on, so that none has anything to complain of.
    deinit {
        client = nil
        daemon = nil
        scene = nil
        bus = nil
    }

    private var log: String { folder.path + "/nighd.log" }

    private func begin(mustSimulate: Bool) throws {
        let (adapter, isInstalled) = try Self.lookAtSystemBus()
        if isInstalled && !mustSimulate {
            Output.error.note("Nigh is installed and running on this machine, so this shows what it sees.")
            return start(["watch"], on: nil)
        }
        let bus = try PrivateBus(in: folder.path)
        self.bus = bus
        var options = ["--api-bus", bus.address]
        if case .success(let found) = adapter, !mustSimulate {
            Output.error.note("Using the Bluetooth adapter \(found.name), until Ctrl-C.")
        } else {
            if case .failure(let absence) = adapter { Output.error.note(absence.description) }
            Output.error.note("This is the real nighd in a SIMULATED office. Nothing goes on the air.")
            let standIn = try StandIn(on: loop, busAddress: bus.address, folder: folder.path)
            scene = (standIn, Office(in: standIn.air, on: loop))
            try standIn.startBluetoothd()
            options = ["--bus", bus.address, "--simulated-radio", folder.path]
        }
        Output.error.note(
            "To use it from another terminal: NIGH_BUS=\(bus.address) \(Self.sibling("nighctl")) status\n")
        daemon = try Child(
            [Self.sibling("nighd"), "--config", "/dev/null", "--state-dir", folder.path + "/state"] + options,
            errors: log)
        let service = RemoteService(BusAPI.name, on: try Connection(address: bus.address, on: loop))
        let isUp = { service.owner != nil }
        poll(until: isUp) { [unowned self] in
            // What `start` says of being visible is not true of a simulation.
            start(["start"], on: bus.address, isQuiet: scene != nil) { [unowned self] in
                start(["watch"], on: bus.address)
            }
        }
    }

    private func start(_ words: [String], on address: String?, isQuiet: Bool = false, then next: (() -> Void)? = nil) {
        do {
            client = try Child(
                [Self.sibling("nighctl")] + words, environment: ["NIGH_BUS": address ?? ""], output: isQuiet ? log : nil
            )
        } catch {
            return fail(error.description)
        }
        let hasEnded = { [unowned self] in client?.exitStatus != nil }
        poll(until: hasEnded) { [unowned self] in
            guard client?.exitStatus == 0, let next else { return loop.stop(status: client?.exitStatus ?? 0) }
            next()
        }
    }

    private func poll(until condition: @escaping () -> Bool, then next: @escaping () -> Void) {
        timer.schedule(after: 0.1) { [unowned self] in
            guard daemon?.exitStatus == nil else { return fail("nighd ended:\n" + ((try? Files.read(log)) ?? "")) }
            condition() ? next() : poll(until: condition, then: next)
        }
    }

    private func fail(_ cause: String) {
        Output.error.note(cause)
        loop.stop(status: 1)
    }

    private static func lookAtSystemBus() throws -> (Result<Adapter, Unavailability>, isInstalled: Bool) {
        let loop = try EventLoop()
        guard let connection = try? Connection(address: nil, on: loop) else { return (.failure(.noBluetoothd), false) }
        let installed = RemoteService(BusAPI.name, on: connection)
        return (Bluetoothd.firstAdapter(on: connection), installed.owner != nil)
    }

    private static func sibling(_ program: String) -> String { Files.directory(of: ThisProcess.executable) + program }
}
