import Agent
import Nigh
import Testing

@Suite struct CompanyTests {
    var company = Company()
    var announcements = 0

    private func peer(_ range: Proximity = .near, label: String? = nil, isFriend: Bool = true) -> Peer {
        Peer(
            id: "a", range: range, rssi: -80, distance: 7, age: 0, label: label, claimedName: nil, isVerified: true,
            isFriend: isFriend)
    }

    /// Returns what the hooks are told.
    @discardableResult
    private mutating func at(minute: Double, _ change: PeerChange? = nil, _ peers: [Peer], isListening: Bool = true)
        -> [PeerChange]
    {
        let time = minute * 60
        let news =
            change.map { company.take($0, of: peers[0], at: time) }
            ?? company.take(snapshot: peers, isListening: isListening, at: time)
        announcements += company.owed.count
        for friend in company.owed { company.settle(friend.id, announcedAt: time) }
        return news.map(\.change)
    }

    @Test mutating func aFriendIsAnnouncedOncePerEncounterAndNotAgainForAnHour() {
        for (minute, total) in [(0.0, 1), (30, 1), (59, 1), (61, 2), (100, 2)] {
            #expect(at(minute: minute, .arrived, [peer()]) == [.arrived])
            #expect(at(minute: minute + 0.5, .range, [peer(.far)]) == [.range])
            #expect(at(minute: minute + 1, .left, [peer(.unknown)]) == [.left])
            #expect(announcements == total)
        }
    }

    @Test mutating func aFriendWhoStaysAllDayIsAnnouncedOnceWhateverRestarts() {
        at(minute: 0, .arrived, [peer()])
        for minute in stride(from: 5.0, to: 480, by: 20) {
            #expect(at(minute: minute, nil, []) == [])
            #expect(at(minute: minute + 0.2, .arrived, [peer()]) == [])
        }
        #expect(announcements == 1)
    }

    @Test mutating func aDepartureThatWasMissedIsToldAfterHalfAMinuteOfListening() {
        at(minute: 0, nil, [peer()])
        for minute in [1.0, 10] { #expect(at(minute: minute, nil, [], isListening: false) == []) }
        #expect(at(minute: 11, nil, []) == [])
        #expect(company.isUnsettled)
        #expect(at(minute: 11.5, nil, []) == [.left])
    }

    @Test mutating func theNextMorningIsANewEncounterAndYesterdaysPhoneLocksNothing() {
        at(minute: 0, nil, [peer()])
        #expect(at(minute: 900, .left, [peer(.unknown)]) == [])
        #expect(at(minute: 901, nil, [peer()]) == [.arrived])
        #expect(announcements == 2)
    }

    @Test mutating func labelledPeersReachHooksOnlyAndStrangersNothing() {
        #expect(at(minute: 0, .arrived, [peer(isFriend: false)]) == [])
        #expect(at(minute: 1, .changed, [peer(label: "phone", isFriend: false)]) == [.arrived])
        #expect(announcements == 0)
    }
}
