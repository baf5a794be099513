import Presence

/// The tokens that this node sends, and when they change. Times are on the wall clock.
public struct TokenDeck {
    public var friendships: [Friendship] = [] { didSet { pages = nil } }

    /// That of the latest tokens.
    public private(set) var slot: Slot?

    private let key: NodeKey
    private var validity: Range<Seconds>?
    private var pages: PageTurner?

    public init(key: NodeKey, after slot: Slot? = nil) { (self.key, self.slot) = (key, slot) }

    /// Whether the last page may stay on the air.
    public func isCurrent(at time: Seconds) -> Bool { pages != nil && validity?.contains(time) == true }

    /// These tokens could be tied to this machine, so they are never sent again.
    public mutating func retire() { validity = nil }

    /// The page to send, and for how long. There is none for a while after several retirements in one minute.
    public mutating func nextPage(
        at time: Seconds, isPresent: (PeerID) -> Bool, using random: inout some RandomNumberGenerator
    )
        -> (page: TokenPage?, duration: Seconds)
    {
        if validity?.contains(time) != true { renew(at: time, using: &random) }
        guard let slot, let validity else { return (nil, Slot(at: time).start + Slot.length - time) }
        var turner =
            pages
            ?? PageTurner(friendships.map { ($0.id, $0.ourToken(in: slot)) }) {
                slot.token(key: key.seed, context: "nigh padding v1", subject: $0.littleEndian16)
            }
        defer { pages = turner }
        return (
            turner.nextPage(isPresent: isPresent), turner.hasOnePage ? validity.upperBound - time : PageTurner.dwell
        )
    }

    private mutating func renew(at time: Seconds, using random: inout some RandomNumberGenerator) {
        let now = Slot(at: time)
        (validity, pages) = (nil, nil)
        // A last slot further ahead than was ever borrowed means that the clock has been set back.
        let borrowed = slot.flatMap { (now.number...now.number + Slot.lead).contains($0.number) ? $0.number + 1 : nil }
        guard borrowed ?? now.number <= now.number + Slot.lead else { return }
        slot = borrowed.map(Slot.init(number:)) ?? now
        validity = now.start..<now.start + .random(in: Slot.lifetime, using: &random)
    }
}
