import CSystemd
import Linux

/// A one-shot timer on `Clocks.uptime`, which can be set again.
public final class Timer {
    private let loop: EventLoop
    private var source: OpaquePointer?
    private var action: (() -> Void)?

    public init(on loop: EventLoop) {
        self.loop = loop
        let accuracyInMicroseconds: UInt64 = 1000
        sd_event_add_time(
            loop.event, &source, CLOCK_BOOTTIME, .max, accuracyInMicroseconds,
            { _, _, context in
                Unmanaged<Timer>.fromOpaque(context!).takeUnretainedValue().fire()
                return 0
            }, Unmanaged.passUnretained(self).toOpaque())
        cancel()
    }

    deinit { sd_event_source_disable_unref(source) }

    public var isPending: Bool { action != nil }

    public func schedule(at time: Double, _ action: @escaping () -> Void) {
        self.action = action
        sd_event_source_set_time(source, UInt64(exactly: (max(time, 0) * 1e6).rounded(.up)) ?? .max)
        sd_event_source_set_enabled(source, Int32(SD_EVENT_ONESHOT))
    }

    public func schedule(after delay: Double, _ action: @escaping () -> Void) {
        schedule(at: Clocks.uptime + delay, action)
    }

    public func cancel() {
        action = nil
        sd_event_source_set_enabled(source, Int32(SD_EVENT_OFF))
    }

    private func fire() {
        withExtendedLifetime(self) { action.take()?() }
    }
}
