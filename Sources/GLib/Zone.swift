import CGLib

/// A time zone from the system's database. The C library knows only one at a time.
public final class Zone: @unchecked Sendable {
    public let name: String

    /// Immutable, and counted atomically.
    private let zone: OpaquePointer

    /// The machine's own.
    public init() {
        zone = g_time_zone_new_local()
        name = String(cString: g_time_zone_get_identifier(zone))
    }

    /// Only by a name such as Europe/London: "UTC+1" would mean an hour behind.
    public init?(named name: String) {
        guard name == "UTC" || name.contains("/") && name.first?.isLetter == true && !name.contains("."),
            let zone = g_time_zone_new_identifier(name)
        else { return nil }
        (self.name, self.zone) = (name, zone)
    }

    deinit { g_time_zone_unref(zone) }

    /// In seconds ahead of UTC.
    public func offset(at time: Double) -> Int {
        Int(g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, gint64(time))))
    }

    /// The date as YYYY-MM-DD, and its span in seconds since 1970.
    public func day(at time: Double) -> (date: String, span: Range<Double>) {
        let number = (Int(time) + offset(at: time)) / 86400
        let noon = g_date_time_new_from_unix_utc(gint64(number * 86400 + 43200))
        let text = g_date_time_format(noon, "%F")!
        defer {
            g_free(text)
            g_date_time_unref(noon)
        }
        return (String(cString: text), midnight(before: number)..<midnight(before: number + 1))
    }

    /// Where a change of the clocks skips midnight, the day starts with the change.
    private func midnight(before day: Int) -> Double {
        var local = gint64(day * 86400)
        let interval = g_time_zone_adjust_time(zone, G_TIME_TYPE_DAYLIGHT, &local)
        return Double(local - gint64(g_time_zone_get_offset(zone, interval)))
    }
}
