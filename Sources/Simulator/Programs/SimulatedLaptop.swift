import DBus
import Linux
import Nigh
import Presence
import Systemd

/// The real nighd on a bus of its own, with a stand-in beneath it or, with none, the real radio.
final class SimulatedLaptop {
    let folder: String
    private(set) var standIn: StandIn?

    private var bus: PrivateBus?
    private var service: RemoteService?
    private var daemon: Child?
    private var programs: [Child] = []

    /// `number` makes its address. With nil it uses the machine's own Bluetooth.
    init(in folder: String, number: Int?, on loop: EventLoop) throws {
        self.folder = folder
        try Files.makeDirectory(folder)
        let bus = try PrivateBus(in: folder)
        self.bus = bus
        standIn = try number.map { try StandIn(on: loop, busAddress: bus.address, folder: folder, number: $0) }
        try standIn?.startBluetoothd()
        let options = number == nil ? ["--api-bus", bus.address] : ["--bus", bus.address, "--simulated-radio", folder]
        daemon = try Child(
            [Self.sibling("nighd"), "--config", "/dev/null", "--state-dir", folder + "/state"] + options, errors: log)
        service = RemoteService(BusAPI.name, on: try Connection(address: bus.address, on: loop))
    }

    /// Each ends before what it depends on, so that none has anything to complain of.
    deinit {
        programs = []
        daemon = nil
        standIn = nil
        bus = nil
    }

    static func sibling(_ program: String) -> String { Files.directory(of: ThisProcess.executable) + program }

    var busAddress: String { bus?.address ?? "" }
    var isUp: Bool { service?.owner != nil }
    var failure: String? { daemon?.exitStatus == nil ? nil : "nighd ended:\n" + ((try? Files.read(log)) ?? "") }

    var id: String {
        let lines = ((try? Files.read(folder + "/state/identity")) ?? "").split(separator: "\n")
        return String(lines.first { $0.hasPrefix("ID=") }?.dropFirst(3) ?? "")
    }

    /// Runs nighctl, with the user's own files out of its reach. Only one that is shown gets the terminal.
    @discardableResult
    func run(_ words: [String], isShown: Bool, input: String = "/dev/null") throws -> Child {
        let environment = [
            "NIGH_BUS": busAddress, "XDG_CONFIG_HOME": folder + "/config", "XDG_STATE_HOME": folder + "/user",
        ]
        let program = try Child(
            [Self.sibling("nighctl")] + words, environment: environment, input: isShown ? nil : input,
            output: isShown ? nil : log, errors: isShown ? nil : log)
        programs.append(program)
        return program
    }

    private var log: String { folder + "/log" }
}
