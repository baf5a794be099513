import Glibc

private final class ThreadBody {
    let run: @Sendable () -> Void
    init(_ run: @escaping @Sendable () -> Void) { self.run = run }
}

/// For work that blocks. Returns an error number, or 0.
@discardableResult
public func detachThread(_ run: @escaping @Sendable () -> Void) -> Int32 {
    let body = Unmanaged.passRetained(ThreadBody(run))
    var thread = pthread_t()
    let code = pthread_create(
        &thread, nil,
        { context in
            Unmanaged<ThreadBody>.fromOpaque(context!).takeRetainedValue().run()
            return nil
        }, body.toOpaque())
    guard code == 0 else {
        body.release()
        return code
    }
    return pthread_detach(thread)
}

/// On this thread, a write to a closed socket then fails instead of ending the process.
public func blockBrokenPipeSignal() {
    var signals = sigset_t()
    sigaddset(&signals, SIGPIPE)
    pthread_sigmask(SIG_BLOCK, &signals, nil)
}

/// The next line of standard input, without blocking the caller's thread. Nil at its end.
public func nextLine() async -> String? {
    await withCheckedContinuation { continuation in
        if detachThread({ continuation.resume(returning: readLine()) }) != 0 { continuation.resume(returning: nil) }
    }
}

/// Posting to a semaphore is one of the few things that a signal handler may do.
private nonisolated(unsafe) let terminationBell = UnsafeMutablePointer<sem_t>.allocate(capacity: 1)

private let terminationSignals = [SIGINT, SIGTERM, SIGHUP]

public func restoreTermination() { for number in terminationSignals { signal(number, SIG_DFL) } }

/// Calls back at the first SIGINT, SIGTERM or SIGHUP. A second of the same kind ends the process.
public func onTermination(_ action: @escaping @Sendable () -> Void) {
    sem_init(terminationBell, 0, 0)
    var handling = sigaction()
    handling.__sigaction_handler.sa_handler = { _ in sem_post(terminationBell) }
    handling.sa_flags = Int32(bitPattern: SA_RESETHAND) | SA_RESTART
    for number in terminationSignals { sigaction(number, &handling, nil) }
    detachThread {
        while sem_wait(terminationBell) != 0 {}
        action()
    }
}

/// Runs this, and ends the process with its status. Call it before any thread exists.
public func runToExit(_ body: @escaping @Sendable () async -> Int32) -> Never {
    // libdispatch asks for a priority that only root may have, and would log the refusal to the journal at each start.
    setenv("LIBDISPATCH_LOG", "NO", 0)
    Task.detached { ThisProcess.exit(await body()) }
    while true { pause() }
}
