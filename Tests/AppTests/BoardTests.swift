import Board
import Foundation
import GLib
import Identity
import Presence
import Testing

@Suite struct BoardTests {
    /// 2027-01-04 23:00 in London, and 15:00 in Los Angeles.
    private let evening: Seconds = 1_799_103_600
    private let london = Office(name: "London", zone: Zone(named: "Europe/London")!)
    private let losAngeles = Office(name: "Los Angeles", zone: Zone(named: "America/Los_Angeles")!)

    private func report(_ office: Office, counter: UInt64 = 1, isPresent: Bool = true) -> OfficeReport {
        OfficeReport(
            office: office.name, date: "2027-01-04", counter: counter, firstHeard: Int64(evening),
            lastHeard: Int64(evening), isPresent: isPresent)
    }

    @Test func aReportOpensOnlyAtItsBoardAndOnlyUnaltered() throws {
        let (board, other, laptop) = (BoardKey(NodeKey()), BoardKey(NodeKey()), NodeKey())
        let sealed = try #require(BoardAddress(text: board.address.text)?.seal(report(london), by: laptop))
        #expect(board.open(sealed)?.sender == laptop.id && board.open(sealed)?.report == report(london))
        #expect(other.open(sealed) == nil && board.open([]) == nil)
        #expect(board.address.seal(report(losAngeles), by: laptop)?.count == sealed.count)
        #expect(sealed.indices.allSatisfy { board.open(sealed[..<$0] + [~sealed[$0]] + sealed[($0 + 1)...]) == nil })
        #expect(BoardAddress(text: String(board.address.text.reversed())) == nil)
    }

    @Test func aReplayChangesNothingAndEachOfficeForgetsAtItsOwnMidnight() {
        var ledger = Ledger()
        let offices = [london, losAngeles]
        ledger.turnDays(of: offices, at: evening)
        for office in offices {
            ledger.take(
                report(office, counter: 2, isPresent: false), from: "a", isOnRoster: true, at: office, time: evening)
        }
        let before = ledger
        ledger.take(report(london), from: "a", isOnRoster: true, at: london, time: evening + 1)
        ledger.turnDays(of: offices, at: evening + 3599)
        #expect(ledger == before)
        ledger.turnDays(of: offices, at: evening + 3600)
        ledger.take(report(london, counter: 3), from: "a", isOnRoster: true, at: london, time: evening + 3601)
        #expect(offices.map { ledger.visits(to: $0).count } == [0, 1])
    }

    @Test(arguments: [
        ("Europe/London", 1_806_235_200.0, "2027-03-28", 23.0), ("Europe/London", 1_824_984_000, "2027-10-31", 25),
        ("America/Santiago", 1_820_160_000, "2027-09-05", 23), ("Asia/Kolkata", 1_799_103_600, "2027-01-05", 24),
    ])
    func aDayIsAsLongAsTheClocksMakeIt(zone: String, time: Seconds, date: String, hours: Double) throws {
        let zone = try #require(Zone(named: zone))
        let day = zone.day(at: time)
        #expect(day.date == date && day.span.upperBound - day.span.lowerBound == hours * 3600)
        #expect(zone.day(at: day.span.lowerBound).date == date && zone.day(at: day.span.lowerBound - 1).date != date)
    }

    @Test func aLaptopRenewsItsWordAndQueuesOnlyToday() {
        var logbook = Logbook()
        #expect([0, 10, 299, 300].map { logbook.hear(london, at: evening + $0) } == [true, false, false, true])
        let stale = logbook.unsent[0]
        #expect([400, 401].map { logbook.leave(london, at: evening + $0) } == [true, false])
        logbook.confirm(stale)
        #expect(logbook.unsent.map { [$0.firstHeard, $0.lastHeard] } == [[Int64(evening), Int64(evening) + 300]])
        #expect(logbook.unsent.allSatisfy { $0.counter > stale.counter && !$0.isPresent })
        _ = logbook.forgetPastDays(of: [london], at: evening + 3600)
        #expect(logbook.unsent == [])
    }
}
