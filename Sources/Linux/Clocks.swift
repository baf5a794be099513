import Glibc

public enum Clocks {
    /// Seconds since boot, suspended time included. Setting the date does not move it.
    public static var uptime: Double { read(CLOCK_BOOTTIME) }
    /// Seconds since 1970.
    public static var wall: Double { read(CLOCK_REALTIME) }

    /// A wall-clock time in the local time zone, in the manner of strftime(3).
    public static func format(_ time: Double, as pattern: String) -> String {
        var seconds = time_t(exactly: time.rounded(.down)) ?? 0
        var parts = tm()
        localtime_r(&seconds, &parts)
        return String(unsafeUninitializedCapacity: 64) { buffer in
            buffer.withMemoryRebound(to: CChar.self) { strftime($0.baseAddress!, $0.count, pattern, &parts) }
        }
    }

    /// From the year, month, day and optionally the hour, minute and second, in the local time zone.
    public static func localTime(_ parts: [Int32]) -> Double {
        let all = parts + [0, 0, 0]
        var time = tm()
        (time.tm_year, time.tm_mon, time.tm_mday) = (all[0] - 1900, all[1] - 1, all[2])
        (time.tm_hour, time.tm_min, time.tm_sec, time.tm_isdst) = (all[3], all[4], all[5], -1)
        return Double(mktime(&time))
    }

    public static func sleep(_ seconds: Double) { usleep(useconds_t(seconds * 1e6)) }

    private static func read(_ clock: clockid_t) -> Double {
        var now = timespec()
        clock_gettime(clock, &now)
        return Double(now.tv_sec) + Double(now.tv_nsec) / 1e9
    }
}
