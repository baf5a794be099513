import Arguments
import BlueZ
import DBus
import INI
import Linux
import Nigh
import Systemd

public enum Daemon {
    /// EX_CONFIG. The unit does not restart after it, since only a person can mend the file.
    private static let badFileStatus: Int32 = 78

    private static let syntax = Syntax(
        "nighd", summary: "Finds nearby people over Bluetooth LE, and tells programs over D-Bus.",
        options: [
            Option("check-config", "Check the configuration, and do not start"),
            Option("version", "Print the version"),
            Option("config", value: "FILE", "Read this instead of \(Configuration.standardPath)"),
            Option("state-dir", value: "DIR", "Keep the key and the user's choices here instead of /var/lib/nigh"),
            Option("bus", value: "ADDRESS", "Use this bus instead of the system bus"),
            Option("api-bus", value: "ADDRESS", "Serve the API on this bus, and still reach BlueZ on the other"),
            Option("simulated-radio", value: "DIR", "Open links through the nigh-sim that uses this folder"),
        ])

    public static func main(_ words: [String]) -> Int32 {
        do {
            let arguments = try syntax.parse(words)
            guard !arguments.wantsHelp, !arguments.has("version") else {
                Output.standard.note(arguments.wantsHelp ? syntax.help : "nighd \(nighVersion)")
                return 0
            }
            let path = arguments["config"] ?? Configuration.standardPath
            let configuration = try Configuration(path: path)
            guard !arguments.has("check-config") else {
                Output.standard.note("The configuration is valid.")
                return 0
            }
            return try serve(configuration, arguments)
        } catch {
            Journal.log(.error, "nighd: \(error)")
            return error is UsageError ? 2 : error is INIError || error is Storage.Damage ? badFileStatus : 1
        }
    }

    private static func serve(_ configuration: Configuration, _ arguments: Arguments) throws -> Int32 {
        let loop = try EventLoop()
        loop.stopOnTermination()
        let apiBus = try Connection(address: arguments["api-bus"] ?? arguments["bus"], on: loop)
        // The name is taken only later, and until then a second daemon would use the first one's radio and files.
        guard !apiBus.hasOwner(BusAPI.name) else {
            throw BusError.standard("Failed", "another program already owns \(BusAPI.name); is nighd running?")
        }
        let storage = try Storage(folder: arguments["state-dir"] ?? "/var/lib/nigh", on: loop)
        // Adverts get a connection of their own, so that a flood of them never delays a client.
        let radioBus = try Connection(address: arguments["bus"], on: loop)
        radioBus.batchingInterval = 0.02

        let kernel: any Kernel = arguments["simulated-radio"].map(StandInKernel.init) ?? LinuxKernel()
        let radio = Radio(on: radioBus, kernel: kernel, adapter: configuration.adapter)
        let node = try Node(configuration: configuration, storage: storage, radio: radio)
        let manager = Manager(for: node, on: apiBus)
        let journal = EventJournal(configuration: configuration) { [unowned node] in !node.switches.places.isEmpty }
        node.onReport = journal.recordReport
        node.onMeasurement = manager.publish
        node.onEvents = { events in
            manager.publish(events)
            events.forEach(journal.record)
        }

        func leave(status: Int32) { radio.bluetoothd.prepareToLeave { loop.stop(status: status) } }
        loop.windUp = { leave(status: 0) }
        func quit(_ cause: String) {
            Journal.log(.error, "nighd: \(cause)")
            leave(status: 1)
        }
        for bus in [radioBus, apiBus] { bus.onDisconnect = { quit("the connection to the bus was lost") } }
        // The name is taken once the radio's state is known, so that the call which started us gets a true answer.
        radio.whenKnown {
            apiBus.own(BusAPI.name) {
                $0.map { quit("cannot take the name \(BusAPI.name): \($0)") } ?? loop.announceReady()
            }
        }
        defer {
            node.people.checkpoint()
            storage.writeWhatIsOwed()
        }
        return withExtendedLifetime(manager) { loop.run() }
    }
}
