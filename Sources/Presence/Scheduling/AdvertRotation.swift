/// A legacy controller sends one advert at a time. The kernel moves on to the next only after two seconds in which no
/// scan has begun and no page has turned, so both must pause now and then.
public struct AdvertRotation {
    static let scanGap: ClosedRange<Seconds> = 2.4...2.55
    /// Longer than a gap, so that one page turns in each and no page is always the one that waits.
    static let pagePause: Seconds = 2.7
    static let timeBetweenPagePauses: Seconds = 4

    private var nextPagePause: Seconds = 0

    public init() {}

    /// The least time for which a page that is turned now must stay.
    public mutating func dwell(at time: Seconds) -> Seconds {
        guard time >= nextPagePause else { return 0 }
        nextPagePause = time + Self.pagePause + Self.timeBetweenPagePauses
        return Self.pagePause
    }

    /// A scan has begun the kernel's wait afresh.
    public mutating func interrupt() { nextPagePause = 0 }
}
