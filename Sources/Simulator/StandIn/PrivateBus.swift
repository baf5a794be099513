import DBus
import Linux
import Systemd

/// A message bus of our own, with a stock system bus's limits on each connection. Releasing it ends it.
package final class PrivateBus {
    package enum Program: String, Sendable {
        case daemon = "dbus-daemon"
        case broker = "dbus-broker"
    }

    package let address: String
    private let process: Child

    package init(in folder: String, program: Program = .daemon) throws {
        let (socket, configuration, log) = (folder + "/bus", folder + "/bus.conf", folder + "/bus.log")
        address = "unix:path=" + socket
        try Files.replace(
            configuration,
            with: """
                <busconfig>
                  <listen>\(address)</listen>
                  <limit name="max_connections_per_user">300</limit>
                  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
                </busconfig>
                """)
        let command =
            switch program {
            case .daemon: ["dbus-daemon", "--nofork"]
            case .broker:
                ["systemd-socket-activate", "-l", socket, "-E", "DBUS_SESSION_BUS_ADDRESS=" + address]
                    + ["dbus-broker-launch", "--scope=user"]
            }
        process = try Child(command + ["--config-file=" + configuration], output: log, errors: log)
        let loop = try EventLoop()
        while (try? Connection(address: address, on: loop)) == nil {
            guard process.exitStatus == nil else {
                throw BusError.standard("Failed", "\(program.rawValue) did not start: \(try Files.read(log))")
            }
            Clocks.sleep(0.005)
        }
    }
}
