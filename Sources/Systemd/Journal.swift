import CSystemd
import Glibc
import Linux

/// Structured logging: to journald under systemd, else to standard error.
public enum Journal {
    public enum Priority: Int, Sendable {
        case error = 3
        case warning, notice, info
    }

    private static let isConnected =
        ThisProcess.environment("JOURNAL_STREAM").map { stream in
            // Desktop terminals inherit the variable, so it counts only if it names our own standard error.
            var status = stat()
            return fstat(STDERR_FILENO, &status) == 0 && stream == "\(status.st_dev):\(status.st_ino)"
        } ?? false

    public static func log(_ priority: Priority, _ message: String, fields: [(name: String, value: String)] = []) {
        let assignments = fields.map { "\($0.name)=\($0.value)" }
        guard isConnected else { return Output.error.note(([message] + assignments).joined(separator: "\t")) }
        let entries = (["MESSAGE=\(message)", "PRIORITY=\(priority.rawValue)"] + assignments).compactMap { strdup($0) }
        defer { for entry in entries { free(entry) } }
        sd_journal_sendv(entries.map { iovec(iov_base: $0, iov_len: strlen($0)) }, Int32(entries.count))
    }
}
