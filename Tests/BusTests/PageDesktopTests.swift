import Foundation
import Linux
import Testing

/// Headless Chromium, driven through chromedriver.
private final class Browser {
    private let driver: Command
    private var address: String

    init() async throws {
        let port = try freePort()
        (driver, address) = (try Command(["chromedriver", "--port=\(port)"]), "http://127.0.0.1:\(port)/session")
        try await driver.prints("started successfully")
        let options = [
            "args": [
                "--headless", "--no-sandbox", "--no-proxy-server", "--disable-background-networking",
                "--remote-debugging-pipe",
            ]
        ]
        let session =
            try await post("", ["capabilities": ["alwaysMatch": ["goog:chromeOptions": options]]]) as? [String: Any]
        address += "/" + (try #require(session?["sessionId"] as? String, "\(session ?? [:])"))
    }

    deinit {
        _ = try? Child(["curl", "--silent", "--noproxy", "*", "-X", "DELETE", address], output: "/dev/null").wait()
    }

    @discardableResult
    func post(_ path: String, _ body: [String: Any]) async throws -> Any? {
        let data = String(decoding: try JSONSerialization.data(withJSONObject: body), as: UTF8.self)
        let answer = try await Command(["curl", "--silent", "--noproxy", "*", "--data-binary", data, address + path])
            .finished()
        return try answer.json.first?["value"]
    }

    func strings(_ expression: String) async throws -> [String] {
        try await post("/execute/sync", ["script": "return (\(expression)).map(String)", "args": []]) as? [String] ?? []
    }

    func all(_ selector: String, _ property: String = "textContent") async throws -> [String] {
        try await strings(
            "[...document.querySelectorAll('\(selector)')].filter(e => !e.hidden).map(e => e.\(property))")
    }
}

@Suite(.enabled(if: ThisProcess.environment("NIGH_TEST_DESKTOP") != nil)) struct PageDesktopTests {
    @Test func theMailGoesOnlyToThoseWhoAreInThatOfficeToday() async throws {
        let markup = "<img src=x onerror=alert(1)>"
        let offices = try await TwoOffices(names: [markup, "Desk 2"])
        try await offices.broker.start()
        let (port, browser) = (try freePort(), try await Browser())
        var board = try await RunningBoard(in: offices.server, port: port)
        try await browser.post("/url", ["url": board.url])
        try await until("the page is live") { try await browser.all("#link") == ["Live"] }
        #expect(try await browser.all("h2") == ["UK", "US"])
        #expect(try await browser.all("a.mail") == [])

        let reporters = try offices.laptops.flatMap { [try $0.spawn("board", "report"), try $0.spawn("watch")] }
        let beacon = try await offices.laptops[0].addBeacon(TwoOffices.beacons[0])
        try await offices.laptops[1].addBeacon(TwoOffices.beacons[1])
        try await until("both are in") { try await browser.all(".here .name") == [markup, "Desk 2"] }
        try await offices.laptops[0].move(beacon, to: nil)
        try await until("one has left") { try await browser.all(".earlier .name") == [markup] }
        #expect(
            try await browser.all("a.mail", "href") == ["mailto:a%2Bb%26c%3Dd%3F@example.org", "mailto:us@example.org"])
        #expect(try await browser.all("img") == [])
        #expect(
            try await browser.strings(
                "performance.getEntriesByType('resource').map(e => e.name.startsWith(location.origin))"
            ).allSatisfy { $0 == "true" })
        try await browser.post(
            "/goog/cdp/execute",
            [
                "cmd": "Emulation.setDeviceMetricsOverride",
                "params": ["width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": true],
            ])
        #expect(try await browser.strings("[document.documentElement.scrollWidth]") == ["320"])

        board.command.process.send(.terminate)
        try await board.command.finished()
        try await until("it says that it is stale") {
            try await browser.all("#link").first?.hasPrefix("Out of date") == true
        }
        board = try await RunningBoard(in: offices.server, port: port)
        try await until("it is live again") { try await browser.all("#link") == ["Live"] }
        #expect(try await browser.all(".name") == [markup, "Desk 2"])
        #expect(reporters.allSatisfy { $0.status == nil })
    }
}
