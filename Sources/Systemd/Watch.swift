import CSystemd
import Glibc
import Linux

/// Calls back while a descriptor is ready, or has failed. The file stays open until this is released too.
public final class Watch {
    public struct Interest: OptionSet, Sendable {
        public static let reading = Interest(rawValue: EPOLLIN.rawValue)
        public static let writing = Interest(rawValue: EPOLLOUT.rawValue)

        public let rawValue: UInt32
        public init(rawValue: UInt32) { self.rawValue = rawValue }
    }

    public var interest: Interest {
        didSet { if interest != oldValue { sd_event_source_set_io_events(source, interest.rawValue) } }
    }

    private let loop: EventLoop
    private let onReady: () -> Void
    /// Our own: libdbus closes its descriptor unasked, and epoll could then go on naming a source that is freed.
    private let duplicate: Int32
    private var source: OpaquePointer?

    public init(_ descriptor: Int32, for interest: Interest, on loop: EventLoop, onReady: @escaping () -> Void)
        throws(SystemError)
    {
        self.loop = loop
        self.interest = interest
        self.onReady = onReady
        duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
        let result = sd_event_add_io(
            loop.event, &source, duplicate, interest.rawValue,
            { _, _, _, context in
                let watch = Unmanaged<Watch>.fromOpaque(context!).takeUnretainedValue()
                withExtendedLifetime(watch) { watch.onReady() }
                return 0
            }, Unmanaged.passUnretained(self).toOpaque())
        guard result >= 0 else { throw SystemError("watch a descriptor", code: -result) }
    }

    deinit {
        sd_event_source_disable_unref(source)
        close(duplicate)
    }
}
