import Glibc

/// A named pipe that we write to. Its reader comes to the end of it when this is released.
public final class Fifo {
    public let path: String

    private let file: Int32

    public init(at path: String) throws(SystemError) {
        try check(mkfifo(path, 0o600), "create \(path)")
        // For reading too, so that neither side has to wait for the other.
        (self.path, file) = (path, try check(open(path, O_RDWR | O_CLOEXEC), "open \(path)"))
    }

    deinit { close(file) }

    public func write(_ text: String) throws(SystemError) { try Files.writeAll(text, to: file, named: path) }
}
