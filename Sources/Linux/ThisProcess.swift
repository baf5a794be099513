import Glibc

public enum ThisProcess {
    public static var user: UInt32 { geteuid() }

    public static func environment(_ name: String) -> String? {
        getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
    }

    public static func exit(_ status: Int32) -> Never { Glibc.exit(status) }

    /// Runs a program found on the path, without a shell, and says whether it succeeded.
    public static func run(_ arguments: [String]) throws(SystemError) -> Bool {
        let words = arguments.map { strdup($0) }
        defer { for word in words { free(word) } }
        var child = pid_t()
        let code = posix_spawnp(&child, arguments[0], nil, nil, words + [nil], environ)
        guard code == 0 else { throw SystemError("run \(arguments[0])", code: code) }
        var status: Int32 = 0
        try check(waitpid(child, &status, 0), "wait for \(arguments[0])")
        return status == 0
    }
}

/// A standard stream, unbuffered so that a pipe gets each line at once.
public struct Output: Sendable {
    public static let standard = Output(file: STDOUT_FILENO)
    public static let error = Output(file: STDERR_FILENO)

    let file: Int32

    public var isTerminal: Bool { isatty(file) == 1 }

    public var size: (columns: Int, rows: Int) {
        var size = winsize()
        guard ioctl(file, UInt(TIOCGWINSZ), &size) == 0, size.ws_col > 0 else { return (80, 24) }
        return (Int(size.ws_col), Int(size.ws_row))
    }

    public func write(_ text: String) throws(SystemError) {
        try Files.writeAll(text, to: file, named: "the output")
    }

    /// For diagnostics, where a failure to write has nowhere to be reported.
    public func note(_ line: String) { try? write(line + "\n") }
}
