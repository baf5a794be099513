import BlueZ
import Linux

/// Applies fixes by appending marked blocks to files. The last value of a key wins, so no line of the user's is
/// touched, and removing the blocks gives back the same bytes.
struct BlueZEditor {
    private static let dropIn = "/etc/systemd/system/bluetooth.service.d/nigh.conf"
    private static let opening =
        "\n# Added by `nighctl doctor --fix`; overrides the lines above. Undo: nighctl doctor --undo\n"
    private static let closing = "# End of what nighctl added.\n"

    let mainConf: String

    /// Otherwise it is a copy, and the running bluetoothd is left alone.
    var isLive: Bool { mainConf == MainConf.standardPath }

    /// Returns the files that it changed.
    func apply(_ fixes: [Fix]) throws -> [String] {
        let additions = [(mainConf, fixes.flatMap(\.mainConfLines)), (Self.dropIn, fixes.flatMap(\.unitLines))]
        let changed = try additions.filter { path, lines in
            try !lines.isEmpty && rewrite(path) { $0 + Self.opening + lines.map { $0 + "\n" }.joined() + Self.closing }
        }
        return try restartBluetooth(for: changed.map(\.0))
    }

    /// Returns the files that it changed.
    func undo() throws -> [String] {
        let changed = try ([mainConf] + (isLive ? [Self.dropIn] : [])).filter { path in
            try rewrite(path) { text in
                var bytes = Array(text.utf8)
                while let start = bytes.firstRange(of: Self.opening.utf8)?.lowerBound {
                    guard let end = bytes[start...].firstRange(of: Self.closing.utf8)?.upperBound else {
                        throw Failure(
                            .failed, "The end of nighctl's block in \(path) is missing. Remove the block by hand.")
                    }
                    bytes.removeSubrange(start..<end)
                }
                return String(decoding: bytes, as: UTF8.self)
            }
        }
        return try restartBluetooth(for: changed)
    }

    private func rewrite(_ path: String, _ change: (String) throws -> String) throws -> Bool {
        let old = try Files.readIfPresent(path)
        let new = try change(old ?? "")
        guard new != old ?? "" else { return false }
        guard !new.contains("\u{FFFD}") else { throw Failure(.failed, "\(path) is not UTF-8, so it was left alone.") }
        do {
            try Files.makeDirectory(Files.directory(of: path), mode: 0o755)
            try new.isEmpty && path == Self.dropIn
                ? Files.remove(path)
                : Files.replace(path, with: new, mode: old == nil ? 0o644 : Files.permissions(of: path))
        } catch {
            guard error.isDenied else { throw error }
            throw Failure(.notAllowed, "Only root may change \(path). Run the command again with sudo.")
        }
        return true
    }

    private func restartBluetooth(for changed: [String]) throws -> [String] {
        let steps = (changed.contains(Self.dropIn) ? [["daemon-reload"]] : []) + [["try-restart", "bluetooth"]]
        guard try !isLive || changed.isEmpty || steps.allSatisfy({ try Child(["systemctl"] + $0).wait() == 0 }) else {
            throw Failure(.failed, "The change is made, but Bluetooth did not restart. See: systemctl status bluetooth")
        }
        return changed
    }
}
