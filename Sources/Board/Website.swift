import HTTP
import Identity
import Linux
import Presence
import Systemd

/// The page, its API, and who may read them.
final class Website {
    var view: BoardView

    /// Proxies and routers drop a connection that is silent for much longer.
    private static let pingAfter: Seconds = 30
    private static let headers = [
        "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Content-Security-Policy":
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    ]

    private let token: String?
    private let page = response(PackageResources.index_html, as: "text/html")
    /// They hold no data, so they need no token.
    private let assets = [
        "/board.css": response(PackageResources.board_css, as: "text/css"),
        "/board.js": response(PackageResources.board_js, as: "text/javascript"),
    ]
    private let pingTimer: Timer
    /// Oldest first.
    private var waiting: [(request: Request, until: Seconds)] = []
    /// For the present sequence number, by where each starts.
    private var answers: [Int?: Response] = [:]

    init(title: String, token: String?, on loop: EventLoop) {
        (view, self.token, pingTimer) = (BoardView(title: title, at: Clocks.wall), token, Timer(on: loop))
    }

    func show(_ rows: [BoardView.Row], in offices: [BoardView.Summary]) {
        let before = view.sequence
        guard view.show(rows, in: offices) else { return }
        answers = [:]
        for (request, _) in exchange(&waiting, with: []) { request.respond(with: answer(after: before)) }
    }

    func serve(_ request: Request) {
        func refuse(_ status: UInt32, _ reason: String) {
            request.respond(with: Self.response(Array((reason + "\n").utf8), as: "text/plain", status: status))
        }
        guard ["GET", "HEAD"].contains(request.method) else { return refuse(405, "The board is read-only.") }
        if let asset = assets[request.path] { return request.respond(with: asset) }
        if let token {
            let given =
                request.header("Authorization").map { String($0.drop { $0 != " " }.dropFirst()) }
                ?? request.query("token")
            guard isSameSecret(given ?? "", token) else {
                return refuse(403, "Add ?token= and the board's token to the address.")
            }
        } else if !Self.isOwnName(request.header("Host") ?? "") {
            // Another site can point its own name at this machine, and its pages would then be same-origin.
            return refuse(403, "Without a token, the board answers only as localhost or 127.0.0.1.")
        }
        guard request.path != "/" else { return request.respond(with: page) }
        guard request.path == "/api/board" else { return refuse(404, "There is only / and /api/board.") }
        let after = request.query("after")
        guard after.map({ Int($0) != nil }) ?? true else { return refuse(400, "after must be a sequence number.") }
        guard after.flatMap({ Int($0) }) == view.sequence else {
            return request.respond(with: answer(after: after.flatMap { Int($0) }))
        }
        // Some connections are kept back, so that the page itself can always be loaded.
        guard waiting.count < Int(HTTPServer.connectionLimit) - 50 else {
            return refuse(503, "Too many clients are waiting.")
        }
        waiting.append((request, Clocks.uptime + Self.pingAfter))
        if waiting.count == 1 { ping() }
    }

    private func ping() {
        let due = waiting.prefix { $0.until <= Clocks.uptime }
        waiting.removeFirst(due.count)
        for (request, _) in due { request.respond(with: answer(after: view.sequence)) }
        if let next = waiting.first { pingTimer.schedule(at: next.until) { [unowned self] in ping() } }
    }

    private func answer(after known: Int?) -> Response {
        let start = view.start(for: known)
        let response = answers[start] ?? Self.response(view.json(from: start), as: "application/json")
        if answers.count < 16 { answers[start] = response }
        return response
    }

    private static func isOwnName(_ host: String) -> Bool {
        Endpoint(host.lowercased(), standard: Endpoint(host: "", port: 0)).map { Endpoint.isLoopback($0.host) } ?? false
    }

    private static func response(_ body: [UInt8], as type: String, status: UInt32 = 200) -> Response {
        Response(
            status: status, headers: headers.merging(["Content-Type": type + "; charset=utf-8"]) { $1 }, body: body)
    }
}
