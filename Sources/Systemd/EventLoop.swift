import CSystemd
import Glibc
import Linux

/// One thread's sd-event loop. Every source on it lasts as long as its handle.
public final class EventLoop {
    /// What a signal does after `stopOnTermination`, in place of stopping the loop at once.
    public var windUp: (() -> Void)?

    let event: OpaquePointer

    public init() throws(SystemError) {
        var created: OpaquePointer?
        let result = sd_event_new(&created)
        guard let created else { throw SystemError("create an event loop", code: -result) }
        event = created
    }

    deinit { sd_event_unref(event) }

    /// Runs until `stop`, and returns the status given to it.
    @discardableResult
    public func run() -> Int32 { sd_event_loop(event) }

    public func stop(status: Int32 = 0) { sd_event_exit(event, status) }

    /// Makes SIGTERM, SIGINT and SIGHUP stop the loop. Call it before starting any thread.
    public func stopOnTermination() {
        var signals = sigset_t()
        for number in [SIGTERM, SIGINT, SIGHUP] {
            sigaddset(&signals, number)
            sigprocmask(SIG_BLOCK, &signals, nil)
            sd_event_add_signal(
                event, nil, number,
                { _, _, context in
                    let loop = Unmanaged<EventLoop>.fromOpaque(context!).takeUnretainedValue()
                    loop.windUp?() ?? loop.stop()
                    return 0
                }, Unmanaged.passUnretained(self).toOpaque())
        }
    }

    /// Tells the service manager that we are up, and from then on that the loop still turns.
    public func announceReady() {
        sd_event_set_watchdog(event, 1)
        sd_notify(0, "READY=1")
    }
}
