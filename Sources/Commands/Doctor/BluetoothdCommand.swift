import Linux

/// The command line of the bluetoothd that systemd runs.
struct BluetoothdCommand: Equatable {
    /// Each reads something that an iPhone gives only to a device that it has paired with.
    private static let pairingPlugins = ["battery", "midi"]

    private var words: [String] = []
    private var disabledPlugins: [String] = []

    /// Nil if it is not running, or has an argument that a unit file would need quoted.
    static var running: BluetoothdCommand? {
        let processes = try? Files.read("/sys/fs/cgroup/system.slice/bluetooth.service/cgroup.procs")
        guard let process = processes?.split(separator: "\n").first,
            let line = try? Files.read("/proc/\(process)/cmdline"),
            !line.isEmpty, line.allSatisfy({ $0.isLetter || $0.isNumber || "\0/-_=,.*:".contains($0) })
        else { return nil }
        var (command, rest) = (BluetoothdCommand(), line.split(separator: "\0").map(String.init)[...])
        while let word = rest.popFirst() {
            let parts = word.split(separator: "=", maxSplits: 1).map(String.init)
            if ["-P", "--noplugin"].contains(parts.first) {
                command.disabledPlugins = (parts.dropFirst().first ?? rest.popFirst() ?? "").split(separator: ",").map(
                    String.init)
            } else {
                command.words.append(word)
            }
        }
        return command
    }

    var readsBatteries: Bool { !disabledPlugins.contains("battery") }

    var withoutPairingPlugins: String {
        (words + ["--noplugin=" + Set(disabledPlugins + Self.pairingPlugins).sorted().joined(separator: ",")]).joined(
            separator: " ")
    }
}
