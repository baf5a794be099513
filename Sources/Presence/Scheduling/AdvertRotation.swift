/// A legacy controller sends one advert at a time. The kernel moves on to the next only after a whole turn in which no
/// scan has begun and no advert has changed.
public enum AdvertRotation {
    public static let turn: Seconds = 2
    /// With a short burst, this is a little over two turns.
    static let scanGap: ClosedRange<Seconds> = 2.75...2.9
}
