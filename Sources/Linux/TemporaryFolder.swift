import Glibc

/// A new private folder, which is removed when this is released.
public final class TemporaryFolder: Sendable {
    public let path: String

    public init() throws(SystemError) {
        // Not TMPDIR: it may be too long for the path of a socket.
        var template = Array("/tmp/nigh-XXXXXX".utf8CString)
        guard
            let made = template.withUnsafeMutableBufferPointer({ mkdtemp($0.baseAddress!).map { String(cString: $0) } })
        else { throw SystemError("create a temporary folder") }
        path = made
    }

    deinit { _ = try? Child(["rm", "-rf", path]).wait() }
}
