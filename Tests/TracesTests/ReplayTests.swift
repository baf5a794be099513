import Presence
import Testing
import Traces

@Suite struct ReplayTests {
    @Test func everySecondIsReportedFromThePacketsUpToIt() throws {
        let reports = try replay("time_s,rssi_dbm\n2,-56\n30.5,-95\n31.9,-95\n")
        #expect(reports.map(\.second) == Array(1...31))
        #expect(reports.prefix(2).map(\.csvLine) == ["1,,unknown", "2,1.0,immediate"])
        #expect(reports.suffix(2).map(\.range) == [.unknown, .far])
    }

    @Test func silenceCountsOnlyWhileTheRadioListened() throws {
        let reports = try replay([
            .listening(true, time: 0), .reading(time: 0.5, rssi: -60, txPower: nil, correction: 0),
            .listening(false, time: 1.4), .listening(true, time: 100), .listening(false, time: 120),
        ])
        #expect(reports[99].range == .immediate)
        #expect(reports.last?.range == .unknown)
    }

    @Test(arguments: 1...5)
    func aReplayAgreesWithTheRangerThatWasRecorded(seed: Int) throws {
        var ranger = Ranger(edges: .standard)
        ranger.correction = Double(seed) / 3
        var rows: [TraceRow] = []
        var live: [Double?] = []
        var listened: Seconds = 0
        for second in 0..<200 {
            let start = Seconds(second)
            if second.isMultiple(of: seed) {
                rows.append(.listening(true, time: start))
                if second % 90 < 30 {
                    let (rssi, power) = (-50 - second * 37 * seed % 45, second.isMultiple(of: 4) ? -8 : nil)
                    ranger.hear(rssi: rssi, txPower: power, at: Moment(time: start + 0.25, listened: listened + 0.25))
                    rows.append(.reading(time: start + 0.25, rssi: rssi, txPower: power, correction: ranger.correction))
                }
                rows.append(.listening(false, time: start + 0.75))
                listened += 0.75
            }
            ranger.tick(at: Moment(time: start + 1, listened: listened))
            live.append(ranger.range == .unknown ? nil : ranger.distance)
        }
        #expect(try replay(rows + [.listening(false, time: 200)]).map(\.distance) == live)
    }
}
