import Glibc

public enum ThisProcess {
    public static var user: UInt32 { geteuid() }

    public static func environment(_ name: String) -> String? {
        getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
    }

    /// Not `exit`: in newer glibc that waits for a thread which is reading standard input. Our output is unbuffered.
    public static func exit(_ status: Int32) -> Never { _exit(status) }

    public static var executable: String { Files.resolve("/proc/self/exe") }

    public static var residentMegabytes: Double { residentMegabytes(of: getpid()) }

    public static func residentMegabytes(of process: Int32) -> Double {
        let pages = (try? Files.read("/proc/\(process)/statm"))?.split(separator: " ").dropFirst().first
        return (pages.flatMap { Double($0) } ?? 0) * Double(getpagesize()) / 1_048_576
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

/// Ends the process if a library that is loaded on demand is missing, as the loader would have done at its start.
public func loadLibrary<Table>(_ name: String, into empty: Table, by load: (UnsafeMutablePointer<Table>?) -> Bool)
    -> Table
{
    var table = empty
    guard !load(&table) else { return table }
    Output.error.note("This command needs \(name): \(dlerror().map { String(cString: $0) } ?? "it cannot be loaded")")
    ThisProcess.exit(1)
}
