import Glibc

/// A program that we started, found on the path and with no shell. Releasing it ends it.
public final class Child {
    public enum Signal: Sendable {
        case terminate, kill, freeze, thaw

        fileprivate var number: Int32 {
            switch self {
            case .terminate: SIGTERM
            case .kill: SIGKILL
            case .freeze: SIGSTOP
            case .thaw: SIGCONT
            }
        }
    }

    public let id: Int32
    private var status: Int32?

    /// `environment` adds to our own. `input`, `output` and `errors` name files for those streams, instead of ours.
    public init(
        _ arguments: [String], environment: [String: String] = [:], input: String? = nil, output: String? = nil,
        errors: String? = nil
    )
        throws(SystemError)
    {
        let inherited = (0...).lazy.map { environ[$0] }.prefix { $0 != nil }.map { String(cString: $0!) }
        let settings =
            Array(inherited).filter { environment[String($0.prefix { $0 != "=" })] == nil }
            + environment.map { "\($0)=\($1)" }
        let (words, variables) = (arguments.map { strdup($0) }, settings.map { strdup($0) })
        var (actions, attributes, noSignals) = (posix_spawn_file_actions_t(), posix_spawnattr_t(), sigset_t())
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        defer {
            for word in words + variables { free(word) }
            posix_spawn_file_actions_destroy(&actions)
            posix_spawnattr_destroy(&attributes)
        }
        if let input { posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0) }
        for case (let stream, let path?) in [(STDOUT_FILENO, output), (STDERR_FILENO, errors)] {
            posix_spawn_file_actions_addopen(&actions, stream, path, O_WRONLY | O_CREAT | O_APPEND, 0o600)
        }
        // An event loop blocks the signals that it handles, and a child would inherit that.
        posix_spawnattr_setsigmask(&attributes, &noSignals)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
        var child = pid_t()
        let code = posix_spawnp(&child, arguments[0], &actions, &attributes, words + [nil], variables + [nil])
        guard code == 0 else { throw SystemError("run \(arguments[0])", code: code) }
        id = child
    }

    deinit {
        send(.terminate)
        send(.thaw)
        wait()
    }

    /// Nil while it runs. An end by a signal gives 128 and the signal's number, as in a shell.
    public var exitStatus: Int32? { reap(options: WNOHANG) }

    @discardableResult
    public func wait() -> Int32? { reap(options: 0) }

    public func send(_ signal: Signal) {
        if status == nil { kill(id, signal.number) }
    }

    private func reap(options: Int32) -> Int32? {
        var raw: Int32 = 0
        if status == nil && waitpid(id, &raw, options) == id { status = raw & 0x7F == 0 ? raw >> 8 : 128 + raw & 0x7F }
        return status
    }
}
