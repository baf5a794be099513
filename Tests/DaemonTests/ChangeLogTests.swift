import Daemon
import Nigh
import Testing

@Suite struct ChangeLogTests {
    @Test func aCursorGivesWhatFollowedItUntilThatIsDropped() {
        var log = ChangeLog(epoch: 1)
        var cursors: [String] = []
        for number in 0..<10_000 {
            cursors.append(log.cursor)
            log.append(Event(.state(Status()), time: Double(number)))
        }
        #expect(log.events(after: cursors[9_997])?.map(\.time) == [9_997, 9_998, 9_999])
        #expect(log.events(after: log.cursor) == [])
        #expect(log.events(after: cursors[0]) == nil)
        #expect(ChangeLog(epoch: 2).events(after: cursors[0]) == nil)
    }
}
