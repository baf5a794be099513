import CSystemd
import Glibc
import Linux
import Synchronization

/// Confines `State` to a thread with its own event loop, so that async code can use it. Releasing it ends the thread.
public final class LoopThread<State>: Sendable {
    /// A nil job ends the thread.
    private typealias Job = (@Sendable (State) -> Void)?

    private final class Mailbox: Sendable {
        let jobs = Mutex<[Job]>([])
        let bell = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))

        deinit { close(bell) }

        func post(_ job: Job) {
            jobs.withLock { $0.append(job) }
            eventfd_write(bell, 1)
        }

        func collect() -> [Job] {
            var rings = eventfd_t()
            eventfd_read(bell, &rings)
            return jobs.withLock { exchange(&$0, with: []) }
        }
    }

    private let mailbox = Mailbox()

    public init(_ makeState: @escaping @Sendable (EventLoop) throws -> State) async throws {
        try await withCheckedThrowingContinuation { [mailbox] (started: CheckedContinuation<Void, any Error>) in
            let code = detachThread {
                do { try Self.serve(mailbox, makeState) { started.resume() } } catch { started.resume(throwing: error) }
            }
            if code != 0 { started.resume(throwing: SystemError("start a thread", code: code)) }
        }
    }

    deinit { mailbox.post(nil) }

    public func post(_ job: @escaping @Sendable (State) -> Void) { mailbox.post(job) }

    /// Runs `job` on the thread and returns its result.
    @discardableResult
    public func run<Result: Sendable>(_ job: @escaping @Sendable (State) throws -> Result) async throws -> Result {
        try await withCheckedThrowingContinuation { continuation in
            post { state in continuation.resume(with: Swift.Result { try job(state) }) }
        }
    }

    /// The same for a job that ends later, by calling `finish` once.
    public func answer<Result: Sendable, Failure>(
        _ job: @escaping @Sendable (State, _ finish: @escaping (Swift.Result<Result, Failure>) -> Void) -> Void
    ) async throws -> Result {
        try await withCheckedThrowingContinuation { continuation in
            post { state in job(state) { continuation.resume(with: $0) } }
        }
    }

    private static func serve(_ mailbox: Mailbox, _ makeState: (EventLoop) throws -> State, started: () -> Void) throws
    {
        let loop = try EventLoop()
        let state = try makeState(loop)
        let watch = try Watch(mailbox.bell, for: .reading, on: loop) {
            for job in mailbox.collect() { job?(state) ?? loop.stop() }
        }
        started()
        _ = withExtendedLifetime(watch) { loop.run() }
    }
}
