import BlueZ
import Linux

/// Changes main.conf by appending marked blocks. bluetoothd takes the last value of a key, so no line of the user's
/// is touched, and removing the blocks gives back the same bytes.
struct MainConfEditor {
    private static let opening =
        "\n# Added by `nighctl doctor --fix`; overrides the lines above. Undo: nighctl doctor --undo\n"
    private static let closing = "# End of what nighctl added.\n"

    let path: String

    func apply(_ fixes: [Fix]) throws {
        try rewrite { $0 + Self.opening + fixes.flatMap(\.lines).map { $0 + "\n" }.joined() + Self.closing }
    }

    /// Returns whether there was anything to undo.
    func undo() throws -> Bool {
        try rewrite { text in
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

    @discardableResult
    private func rewrite(_ change: (String) throws -> String) throws -> Bool {
        let old = try Files.readIfPresent(path)
        let new = try change(old ?? "")
        guard new != old ?? "" else { return false }
        guard !new.contains("\u{FFFD}") else { throw Failure(.failed, "\(path) is not UTF-8, so it was left alone.") }
        do {
            try Files.replace(path, with: new, mode: old == nil ? 0o644 : Files.permissions(of: path))
        } catch {
            guard error.isDenied else { throw error }
            throw Failure(.notAllowed, "Only root may change \(path). Run the command again with sudo.")
        }
        guard try path != MainConf.standardPath || Child(["systemctl", "try-restart", "bluetooth"]).wait() == 0 else {
            throw Failure(.failed, "\(path) is changed, but Bluetooth did not restart. See: systemctl status bluetooth")
        }
        return true
    }
}
