import INI
import Linux
import Nigh
import Systemd

/// The daemon's folder. A file that cannot be written is tried again until it can, so that a `stop` or a removal
/// made on a full disk is not undone by a later restart.
final class Storage {
    struct Damage: Error, CustomStringConvertible {
        let cause: INIError

        var description: String {
            "Cannot use \(cause). The file is left as it is: restore it from a backup, or move it away to start afresh."
        }
    }

    private static let retryInterval = 10.0

    private let folder: String
    private let retry: Timer
    private var unwritten: [String: String] = [:]

    init(folder: String, on loop: EventLoop) throws(SystemError) {
        (self.folder, retry) = (folder, Timer(on: loop))
        try Files.makeDirectory(folder)
    }

    func path(of name: String) -> String { "\(folder)/\(name)" }

    /// Nil if it was never stored.
    func load<Stored: StoredFormat>(_: Stored.Type) throws -> Stored? {
        try load(Stored.fileName, by: Stored.init(text:file:))
    }

    func load<Stored>(_ name: String, by parse: (_ text: String, _ file: String) throws(INIError) -> Stored) throws
        -> Stored?
    {
        guard let text = try Files.readIfPresent(path(of: name)) else { return nil }
        do { return try parse(text, path(of: name)) } catch { throw Damage(cause: error) }
    }

    func store<Stored: StoredFormat>(_ stored: Stored) throws(NighError) { try write(stored.text, to: Stored.fileName) }

    func write(_ text: String, to name: String) throws(NighError) {
        do {
            try Files.replace(path(of: name), with: text)
            unwritten[name] = nil
        } catch {
            unwritten[name] = text
            retry.schedule(after: Self.retryInterval) { [unowned self] in writeWhatIsOwed() }
            throw NighError(.notStored, "The change is in force, but is not stored yet: \(error). Nigh keeps trying.")
        }
    }

    func writeWhatIsOwed() {
        for (name, text) in unwritten { try? write(text, to: name) }
    }
}
