import Identity
import Presence
import Testing

@Suite struct FriendshipTests {
    let one = NodeKey(seed: Array(0..<32))!
    let other = NodeKey(seed: Array(32..<64))!
    let noon: Seconds = 1_800_000_000
    var random = SeededRandom(seed: 1)

    private func friendship(of key: NodeKey, with friend: NodeKey) -> Friendship {
        Friendship(of: key, with: Invitation(of: friend, name: nil))!
    }

    private func deck(friends count: Int) -> TokenDeck {
        var deck = TokenDeck(key: one)
        deck.friendships = (0..<count).map { friendship(of: one, with: $0 == 0 ? other : NodeKey()) }
        return deck
    }

    private mutating func pages(_ count: Int, of deck: inout TokenDeck, at time: Seconds, present: Set<PeerID> = [])
        -> [Set<Token>]
    {
        (0..<count).compactMap { _ in deck.nextPage(at: time, isPresent: present.contains, using: &random).page }.map {
            Set($0.tokens)
        }
    }

    /// The values in docs/protocol.md, which were worked out with other libraries.
    @Test func theTestVectorsHold() {
        #expect(Invitation(of: one, name: nil).text == "nigh1-A6EHv_POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbhciNFJ")
        #expect(friendship(of: one, with: other).ourToken(in: Slot(at: noon)) == 0x11_0A29_6C41)
        #expect(friendship(of: other, with: one).ourToken(in: Slot(at: noon)) == 0x53_62D9_E1AA)
        var answerer = Meeting(showing: Invitation(of: one, name: nil), nonce: Array(repeating: 0, count: 16))
        _ = answerer.accept(
            card: Array(repeating: 1, count: 16)
                + [UInt8](base64: "Kay64UG8yvCyLhqU000LxzYeUm0L_hLIl5S8kyKWbdfPz4Gq", alphabet: .url)!.prefix(32))
        #expect(answerer.answer()?.outcome?.code == "851232")
    }

    @Test func anInvitationSurvivesMailAndNoTypoPasses() {
        let invitation = Invitation(of: one, name: "Zoë")
        #expect(
            Invitation(text: " \(invitation.text.prefix(30))\r\n  \(invitation.text.dropFirst(30))\n") == invitation)
        for index in invitation.text.indices {
            var typo = invitation.text
            typo.replaceSubrange(index...index, with: typo[index] == "x" ? "y" : "x")
            #expect(Invitation(text: typo) == nil)
            #expect(Invitation(text: String(invitation.text[..<index])) == nil)
        }
    }

    @Test(arguments: [-300.0, 0, 300])
    mutating func everyPageIsKnownWithClocksFiveMinutesApartAndNoneAnHourLater(skew: Seconds) throws {
        var (deck, directory) = (deck(friends: 1), TokenDirectory([friendship(of: other, with: one)]))
        var ownDirectory = TokenDirectory(deck.friendships)
        for time in stride(from: noon, to: noon + 3600, by: 7) {
            let page = try #require(deck.nextPage(at: time, isPresent: { _ in false }, using: &random).page)
            #expect(directory.sender(of: page, at: time + skew) == one.id)
            #expect(ownDirectory.sender(of: page, at: time) == nil)
            #expect(directory.sender(of: page, at: time + 3600) == nil)
        }
    }

    @Test(arguments: [(0, 5), (1, 5), (5, 5), (6, 10), (30, 30)])
    mutating func pagesArePaddedAndAllChangeAboutEveryTenMinutes(friends: Int, total: Int) {
        var deck = deck(friends: friends)
        let sets = [0, 530, 670].map {
            pages(total / 5, of: &deck, at: noon + $0).reduce(into: Set()) { $0.formUnion($1) }
        }
        #expect(sets.map(\.count) == [total, total, total])
        #expect(sets[0] == sets[1])
        #expect(sets[0].isDisjoint(with: sets[2]))
    }

    @Test(arguments: 1...6)
    mutating func friendsWhoArePresentAreOnEachPageAndTheRestStillComeRound(count: Int) {
        var deck = deck(friends: 30)
        let present = deck.friendships.prefix(count)
        let pages = pages(30, of: &deck, at: noon, present: Set(present.map(\.id)))
        let pinned = Set(present.map { $0.ourToken(in: Slot(at: noon)) })
        #expect(pages.allSatisfy { $0.count == 5 && $0.intersection(pinned).count == min(count, 4) })
        #expect(Set(pages.joined()).count == 30)
    }

    @Test mutating func retiredTokensNeverReturnEvenIfThatMeansWaiting() {
        var deck = deck(friends: 1)
        var sent: [Token] = []
        for second in [0.0, 1, 2, 3, 4, 5, 6, 60, 61, 120] {
            sent += pages(1, of: &deck, at: noon + second).joined()
            deck.retire()
        }
        #expect(sent.count == 35)
        #expect(Set(sent).count == 35)
    }

    @Test mutating func aRemovedFriendsTokenIsNoLongerSent() {
        var deck = deck(friends: 2)
        let token = deck.friendships[0].ourToken(in: Slot(at: noon))
        #expect(pages(1, of: &deck, at: noon)[0].contains(token))
        deck.friendships.removeFirst()
        #expect(!deck.isCurrent(at: noon))
        #expect(!pages(1, of: &deck, at: noon)[0].contains(token))
    }
}
