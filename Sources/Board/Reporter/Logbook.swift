import Identity
import JSON
import Presence

/// What a laptop has to tell a board: for each office, its latest word of today.
package struct Logbook: StoredJSON, Equatable {
    private struct Page: Codable, Equatable {
        var report: OfficeReport
        /// When it last became news.
        var renewed: Seconds
        var isSent = false
    }

    package static let currentVersion = 1
    /// How often a laptop that stays says so.
    static let renewal: Seconds = 300

    package private(set) var version = currentVersion
    /// Makes the topics, so that nobody on the broker can link one day's to the next.
    let secret: StoredKey

    private var counter: UInt64 = 0
    private var pages: [String: Page] = [:]

    package init() { secret = StoredKey(NodeKey()) }

    package var unsent: [OfficeReport] { pages.values.filter { !$0.isSent }.map(\.report) }

    /// Each of these returns whether there is news to store and send.
    package mutating func hear(_ office: Office, at time: Seconds) -> Bool {
        let date = office.zone.day(at: time).date
        let fresh = OfficeReport(
            office: office.name, date: date, counter: 0, firstHeard: Int64(time), lastHeard: 0, isPresent: false)
        var page =
            pages[office.name].flatMap { $0.report.date == date ? $0 : nil } ?? Page(report: fresh, renewed: time)
        let isNews = !page.report.isPresent || abs(time - page.renewed) >= Self.renewal
        (page.report.lastHeard, page.report.isPresent) = (max(Int64(time), page.report.firstHeard), true)
        pages[office.name] = page
        if isNews { renew(office, at: time) }
        return isNews
    }

    package mutating func leave(_ office: Office, at time: Seconds) -> Bool {
        guard pages[office.name]?.report.isPresent == true else { return false }
        pages[office.name]?.report.isPresent = false
        renew(office, at: time)
        return true
    }

    package mutating func forgetPastDays(of offices: [Office], at time: Seconds) -> Bool {
        let before = pages.count
        pages = pages.filter { name, page in
            offices.contains { $0.name == name && $0.zone.day(at: time).date == page.report.date }
        }
        return pages.count < before
    }

    package mutating func confirm(_ report: OfficeReport) {
        if pages[report.office]?.report.counter == report.counter { pages[report.office]?.isSent = true }
    }

    /// A broker that has restarted may have lost them.
    package mutating func resendAll() {
        for office in pages.keys { pages[office]?.isSent = false }
    }

    /// The counter keeps up with the clock, so that it goes on rising even if this file is lost.
    private mutating func renew(_ office: Office, at time: Seconds) {
        counter = max(counter + 1, UInt64(time * 1000))
        guard var page = pages[office.name] else { return }
        (page.report.counter, page.renewed, page.isSent) = (counter, time, false)
        pages[office.name] = page
    }
}
