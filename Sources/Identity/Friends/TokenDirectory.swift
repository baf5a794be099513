import Presence

/// Tells whose tokens a page carries. It does no work until a page is heard.
public struct TokenDirectory {
    private let friendships: [Friendship]
    private var slot: Slot?
    private var senders: [Token: Int] = [:]

    public init(_ friendships: [Friendship] = []) { self.friendships = friendships }

    /// What to tell the engine of an advert.
    public mutating func input(for advert: Advert, at wallTime: @autoclosure () -> Seconds) -> Input {
        advert.tokenPage.flatMap { sender(of: $0, at: wallTime()) }.map { .recognised($0, advert) } ?? .advert(advert)
    }

    public mutating func sender(of page: TokenPage, at wallTime: Seconds) -> PeerID? {
        let now = Slot(at: wallTime)
        if exchange(&slot, with: now) != now {
            senders.removeAll(keepingCapacity: true)
            for slot in now.accepted {
                for (index, friendship) in friendships.enumerated() { senders[friendship.theirToken(in: slot)] = index }
            }
        }
        return page.tokens.lazy.compactMap { [senders] in senders[$0] }.first.map { friendships[$0].id }
    }
}
