import DBus

/// Our discovery session. Requests may come at any time; bluetoothd gets them one after another.
public final class Discovery {
    private let service: RemoteService
    private var session: ObjectPath?
    private var request: (adapter: ObjectPath, done: (BusError?) -> Void)?
    private var mustStop = false
    private var isBusy = false
    private var afterStop: [() -> Void] = []
    private var floor: Int16 = -127

    public init(_ bluetoothd: Bluetoothd) { service = bluetoothd.service }

    /// `done` is not called if `stop` comes first.
    public func start(on adapter: Adapter, done: @escaping (BusError?) -> Void) {
        request = (adapter.path, done)
        proceed()
    }

    public func stop(then done: (() -> Void)? = nil) {
        request = nil
        mustStop = true
        if let done { afterStop.append(done) }
        proceed()
    }

    /// A changed filter makes bluetoothd restart the scan, without forgetting devices as a stop would.
    public func refresh() {
        guard let session, !isBusy else { return }
        floor = floor == -127 ? -126 : -127
        setFilter(on: session) { _ in }
    }

    /// For when bluetoothd has restarted.
    public func forget() { (session, request, isBusy, mustStop, afterStop) = (nil, nil, false, false, []) }

    private func proceed() {
        guard !isBusy else { return }
        if exchange(&mustStop, with: false), let adapter = session.take() {
            isBusy = true
            // Whatever the answer, the session is gone.
            return service.call(adapter, Names.adapter, "StopDiscovery", timeout: 5) { [unowned self] _ in resume() }
        }
        for done in exchange(&afterStop, with: []) { done() }
        guard let adapter = request?.adapter else { return }
        isBusy = true
        setFilter(on: adapter) { [unowned self] result in
            guard case .success = result, !mustStop else { return finishStart(result) }
            session = adapter
            service.call(adapter, Names.adapter, "StartDiscovery", timeout: 5) { [unowned self] in finishStart($0) }
        }
    }

    private func finishStart(_ result: Result<[Value], BusError>) {
        let done = mustStop ? nil : request.take()?.done
        switch result {
        case .success: done?(nil)
        case .failure(let error):
            // InProgress means either a kernel failure or a session that we lost track of; a stop clears both.
            mustStop = true
            done?(error)
        }
        resume()
    }

    private func resume() {
        isBusy = false
        proceed()
    }

    /// An RSSI floor makes every version signal every report. The empty pattern cancels other clients' patterns.
    /// A UUID filter would hide background iPhones, and crashes BlueZ 5.87.
    private func setFilter(on adapter: ObjectPath, reply: @escaping Connection.Reply) {
        let filter: Properties = [
            "Transport": .string("le"), "RSSI": .int16(floor), "Pattern": .string(""), "DuplicateData": .bool(false),
        ]
        service.call(adapter, Names.adapter, "SetDiscoveryFilter", [.properties(filter)], timeout: 5, reply: reply)
    }
}
