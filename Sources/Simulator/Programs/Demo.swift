import Arguments
import BlueZ
import DBus
import Linux
import Nigh
import Systemd

/// What `make run` and `make try` start: the real nighd and nighctl, with nothing installed and nothing left behind.
final class Demo {
    static let syntax = Syntax(
        "nigh-sim run",
        summary: "Show who is near: with the Bluetooth adapter if there is one, else in a simulated office",
        options: [Option("simulated", "Use the simulated office even if there is an adapter")])
    static let trySyntax = Syntax(
        "nigh-sim try", summary: "Try a job in the simulated office, with other laptops that take part",
        operands: [Scene.all.map(\.name).joined(separator: "|")])

    private let loop: EventLoop
    private let folder: TemporaryFolder
    private let (timer, talkTimer): (Timer, Timer)
    /// The user's comes first.
    private var laptops: [SimulatedLaptop] = []
    private var office: Office?
    private var inputs: [(fifo: Fifo, lines: [String])] = []
    private var installedWatch: Child?

    static func run(_ arguments: Arguments) throws -> Int32 {
        let (demo, (adapter, isInstalled)) = (try Demo(), try lookAtSystemBus())
        if arguments.has("simulated") {
            try demo.play(.watch, isSimulated: true)
        } else if isInstalled {
            Output.error.note("Nigh is installed and running on this machine, so this shows what it sees.")
            demo.installedWatch = try Child(
                [SimulatedLaptop.sibling("nighctl"), "watch"], environment: ["NIGH_BUS": ""])
            demo.poll(
                until: { [unowned demo] in demo.installedWatch?.exitStatus != nil },
                then: { [unowned demo] in demo.loop.stop() })
        } else {
            switch adapter {
            case .success(let found): Output.error.note("Using the Bluetooth adapter \(found.name), until Ctrl-C.")
            case .failure(let absence): Output.error.note(absence.description)
            }
            try demo.play(.watch, isSimulated: (try? adapter.get()) == nil)
        }
        return withExtendedLifetime(demo) { demo.loop.run() }
    }

    static func tryScene(_ arguments: Arguments) throws -> Int32 {
        guard let scene = Scene.all.first(where: { $0.name == arguments.operands[0] }) else {
            throw UsageError("Usage: \(trySyntax.usage)")
        }
        let demo = try Demo()
        try demo.play(scene, isSimulated: true)
        return withExtendedLifetime(demo) { demo.loop.run() }
    }

    private init() throws {
        loop = try EventLoop()
        loop.stopOnTermination()
        (folder, timer, talkTimer) = (try TemporaryFolder(), Timer(on: loop), Timer(on: loop))
    }

    deinit {
        office = nil
        laptops = []
    }

    private func play(_ scene: Scene, isSimulated: Bool) throws {
        laptops = try (0...scene.others.count).map {
            try SimulatedLaptop(in: "\(folder.path)/\($0)", number: isSimulated ? $0 : nil, on: loop)
        }
        let standIns = laptops.compactMap(\.standIn)
        if let own = standIns.first {
            Output.error.note("This is the real nighd in a SIMULATED office. Nothing goes on the air.")
            office = scene.hasOffice ? Office(in: own.air, on: loop) : nil
        }
        for (number, one) in standIns.enumerated() {
            for other in standIns[..<number] { one.setDistance(to: other, metres: 1.5 * Double(number * number)) }
        }
        Output.error.note(
            "To use it from another terminal: NIGH_BUS=\(laptops[0].busAddress) \(SimulatedLaptop.sibling("nighctl")) status\n"
        )
        let areAllUp = { [unowned self] in laptops.allSatisfy(\.isUp) }
        poll(until: areAllUp) { [unowned self] in
            let roster = folder.path + "/roster.csv"
            let people = zip(scene.others, laptops.dropFirst()).map { ($0.name, $1.id) } + (office?.named ?? [])
            try Files.replace(roster, with: scene.roster(of: people))
            let naming = zip(laptops.dropFirst(), scene.others).flatMap { laptop, other in
                ([["name", other.name]] + other.preparation).map { (laptop, $0, false) }
            }
            // What `start` says of being visible is not true of a simulation.
            try run(naming + scene.preparation.map { (laptops[0], $0, !isSimulated) }) { [unowned self] in
                try startOthers(of: scene)
                let commands = [scene.command.map { $0 == Scene.rosterFile ? roster : $0 }, scene.sequel].compactMap(
                    \.self)
                try run(commands.map { (laptops[0], $0, true) }) { [loop] in
                    loop.stop()
                }
            }
        }
    }

    private func startOthers(of scene: Scene) throws {
        for (laptop, other) in zip(laptops.dropFirst(), scene.others) where !other.command.isEmpty {
            let fifo = try Fifo(at: laptop.folder + "/input")
            inputs.append((fifo, other.lines))
            try other.firstLine.map { try fifo.write($0 + "\n") }
            try laptop.run(other.command, isShown: false, input: fifo.path)
        }

        talk(turn: 0)
    }

    /// Those who have lines take turns.
    private func talk(turn: Int) {
        let talkers = inputs.filter { !$0.lines.isEmpty }
        guard !talkers.isEmpty else { return }
        talkTimer.schedule(after: turn == 0 ? 14 : 7) { [unowned self] in
            let (fifo, lines) = talkers[turn % talkers.count]
            try? fifo.write(lines[turn / talkers.count % lines.count] + "\n")
            talk(turn: turn + 1)
        }
    }

    /// One after another, until one fails.
    private func run(
        _ steps: [(SimulatedLaptop, words: [String], isShown: Bool)], then next: @escaping () throws -> Void
    ) throws {
        guard let (laptop, words, isShown) = steps.first else { return try next() }
        let program = try laptop.run(words, isShown: isShown)
        let hasEnded = { [unowned program] in program.exitStatus != nil }
        poll(until: hasEnded) { [unowned self, unowned program] in
            program.exitStatus == 0
                ? try run(Array(steps.dropFirst()), then: next) : loop.stop(status: program.exitStatus ?? 1)
        }
    }

    private func poll(until condition: @escaping () -> Bool, then next: @escaping () throws -> Void) {
        timer.schedule(after: 0.05) { [unowned self] in
            if let failure = laptops.lazy.compactMap(\.failure).first { return fail(failure) }
            do { condition() ? try next() : poll(until: condition, then: next) } catch { fail("\(error)") }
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
}
