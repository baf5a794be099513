import Identity
import Presence

/// A gadget's pages of tokens. As in the lab, a new page goes out at once, from a new address.
package final class TokenSource {
    /// How far its wall clock is ahead.
    package var clockError: Seconds = 0

    var isPresent: (PeerID) -> Bool = { _ in false }
    private(set) var nextAdvert: Seconds = 0

    private var deck: TokenDeck
    private var advert: Advert?
    private var pageEnd: Seconds = 0

    init(key: NodeKey, friendships: [Friendship]) {
        deck = TokenDeck(key: key)
        deck.friendships = friendships
    }

    func send(at time: Seconds, wallTime: Seconds, every interval: Seconds, using random: inout SeededRandom) -> Advert?
    {
        // Pages that were turned while nobody listened.
        if time - pageEnd > 1 {
            for _ in 0..<Int.random(in: 0..<deck.friendships.count / TokenPage.capacity + 1, using: &random) {
                _ = deck.nextPage(at: wallTime + clockError, isPresent: isPresent, using: &random)
            }
            pageEnd = time
        }
        if pageEnd <= time {
            let (page, duration) = deck.nextPage(at: wallTime + clockError, isPresent: isPresent, using: &random)
            advert = page.map {
                Advert(address: .makePrivate(using: &random), rssi: 0, manufacturerData: [Scheme.company: $0.payload])
            }
            pageEnd += duration + 0.005
        }
        nextAdvert = min(pageEnd, time + interval)
        return advert
    }
}
