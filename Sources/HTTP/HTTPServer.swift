import CMicroHTTP
import Glibc
import Linux
import Systemd

private nonisolated(unsafe) let http = loadLibrary("libmicrohttpd", into: http_library(), by: http_library_load)

/// It can be sent to any number of clients, and is copied for none.
public final class Response {
    fileprivate let status: UInt32
    fileprivate let raw: OpaquePointer

    public init(status: UInt32 = 200, headers: [String: String], body: [UInt8]) {
        var body = body
        (self.status, raw) = (status, http.MHD_create_response_from_buffer(body.count, &body, .RESPMEM_MUST_COPY)!)
        for (name, value) in headers { _ = http.MHD_add_response_header(raw, name, value) }
    }

    deinit { http.MHD_destroy_response(raw) }
}

/// A request with no body, to be answered once, now or later.
public final class Request {
    public let method: String
    public let path: String

    fileprivate var response: Response?
    fileprivate var isHandled = false
    fileprivate var onLateResponse: (() -> Void)?
    private let connection: OpaquePointer

    fileprivate init(method: String, path: String, on connection: OpaquePointer) {
        (self.method, self.path, self.connection) = (method, path, connection)
    }

    /// Only until it has been answered.
    public func header(_ name: String) -> String? { value(.HEADER_KIND, name) }

    public func query(_ name: String) -> String? { value(.GET_ARGUMENT_KIND, name) }

    public func respond(with response: Response) {
        self.response = response
        onLateResponse.take()?()
    }

    private func value(_ kind: MHD_ValueKind, _ name: String) -> String? {
        http.MHD_lookup_connection_value(connection, kind, name).map { String(cString: $0) }
    }
}

/// libmicrohttpd on an event loop. It lasts as long as the process, since requests that wait cannot be torn down.
public final class HTTPServer {
    /// Under the 1,024 descriptors that a process usually may have.
    public static let connectionLimit: UInt32 = 950

    public let endpoint: Endpoint

    private static let idleSeconds: UInt32 = 60

    private let handler: (Request) -> Void
    private let timer: Timer
    private var daemon: OpaquePointer?
    private var watch: Watch?
    private var requests: [OpaquePointer: Request] = [:]

    public init(at wanted: Endpoint, on loop: EventLoop, handler: @escaping (Request) -> Void) throws(SystemError) {
        let (socket, port) = try wanted.listen()
        (endpoint, self.handler, timer) = (Endpoint(host: wanted.host, port: port), handler, Timer(on: loop))
        let context = Unmanaged.passRetained(self).toOpaque()
        let onEnd: MHD_RequestCompletedCallback = { context, connection, _, _ in
            HTTPServer.of(context).requests[connection!] = nil
        }
        let options: [any CVarArg] = [
            MHD_OPTION.LISTEN_SOCKET.rawValue, socket, MHD_OPTION.CONNECTION_LIMIT.rawValue, Self.connectionLimit,
            MHD_OPTION.CONNECTION_TIMEOUT.rawValue, Self.idleSeconds, MHD_OPTION.NOTIFY_COMPLETED.rawValue,
            unsafeBitCast(onEnd, to: OpaquePointer.self), OpaquePointer(context), MHD_OPTION.END.rawValue,
        ]
        daemon = withVaList(options) {
            http.MHD_start_daemon_va(
                MHD_USE_EPOLL.rawValue | MHD_ALLOW_SUSPEND_RESUME.rawValue, 0, nil, nil,
                { context, connection, path, method, _, _, bodySize, _ in
                    guard bodySize?.pointee == 0 else { return .NO }
                    return HTTPServer.of(context).take(
                        String(cString: method!), String(cString: path!), on: connection!)
                }, context, $0)
        }
        guard let daemon else {
            throw SystemError("start the web server")
        }
        watch = try Watch(http_epoll_descriptor(http, daemon), for: .reading, on: loop) { [unowned self] in serve() }
    }

    private static func of(_ context: UnsafeMutableRawPointer?) -> HTTPServer {
        Unmanaged<HTTPServer>.fromOpaque(context!).takeUnretainedValue()
    }

    private func serve() {
        _ = http.MHD_run(daemon)
        var milliseconds: UInt64 = 0
        guard http.MHD_get_timeout(daemon, &milliseconds) == .YES else { return }
        timer.schedule(after: Double(milliseconds) / 1000) { [unowned self] in serve() }
    }

    /// Called for the headers, again when the request is whole, and again when it is resumed.
    private func take(_ method: String, _ path: String, on connection: OpaquePointer) -> MHD_Result {
        guard let request = requests[connection] else {
            requests[connection] = Request(method: method, path: path, on: connection)
            return .YES
        }
        if !exchange(&request.isHandled, with: true) { handler(request) }
        if let response = request.response { return http.MHD_queue_response(connection, response.status, response.raw) }
        http.MHD_suspend_connection(connection)
        request.onLateResponse = { [unowned self] in
            http.MHD_resume_connection(connection)
            timer.schedule(after: 0) { [unowned self] in serve() }
        }
        return .YES
    }
}
