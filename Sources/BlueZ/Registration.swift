import DBus
import Linux
import Systemd

/// Keeps one of our objects registered with an adapter, through refusals, restarts and power cycles.
public final class Registration {
    public var onChange: () -> Void = {}
    /// Why the last attempt failed, until one succeeds.
    public private(set) var failure: BusError?
    /// Stays true while the registration is merely being renewed.
    public private(set) var isActive = false

    var refreshes = Refreshes()

    private unowned let bluetoothd: Bluetoothd
    private let path: ObjectPath
    private let manager: String
    private let noun: String
    private let retry: Timer
    private let refreshWait: Timer
    private var wanted: ObjectPath?
    private var held: ObjectPath?
    private var isStale = false
    private var isBusy = false
    private var failures = 0

    /// `noun` completes the methods' names: `Register…` and `Unregister…`.
    init(_ noun: String, at path: ObjectPath, with manager: String, of bluetoothd: Bluetoothd) {
        (self.bluetoothd, self.path, self.manager, self.noun) = (bluetoothd, path, manager, noun)
        let loop = bluetoothd.service.connection.loop
        (retry, refreshWait) = (Timer(on: loop), Timer(on: loop))
    }

    /// bluetoothd neither has it nor is about to.
    public var isWithdrawn: Bool { held == nil && !isBusy }

    public var isSettled: Bool { isActive && !isBusy && !isStale }

    /// bluetoothd has it, and is not just taking it or giving it up.
    var isHeld: Bool { held != nil && !isBusy }

    /// bluetoothd is doing nothing with it, so we may leave the bus.
    var isAtRest: Bool { !isBusy && (held == nil || Clocks.uptime >= refreshes.end) }

    /// Call it again whenever an adapter changes.
    public func keep(on adapter: Adapter?) {
        if adapter?.path != wanted {
            wanted = adapter?.path
            (isStale, isActive, failure, failures) = (true, false, nil, 0)
            retry.cancel()
        }
        proceed()
    }

    /// Registers afresh: BlueZ has no other way to apply a change, or to revive an advert that fell silent.
    public func renew() {
        isStale = true
        proceed()
    }

    /// For when bluetoothd has restarted.
    public func forget() { (held, isBusy, isActive) = (nil, false, false) }

    func refreshConfirmed() {
        refreshes.confirm(at: Clocks.uptime)
        proceed()
    }

    func adapterChanged(_ adapter: ObjectPath, _ changed: Properties) {
        guard adapter == held ?? wanted else { return }
        let now = Clocks.uptime
        if changed["Powered"] != nil { refreshes.expectNoConfirmations(at: now) }
        // At this, bluetoothd refreshes every advert that it has.
        guard changed["Discoverable"] != nil else { return }
        if isHeld { refreshes.begin(at: now) } else { refreshes.suspect(at: now) }
    }

    func released() {
        held = nil
        fail(BusError(name: "org.bluez.Error.Failed", message: "released by bluetoothd"))
        onChange()
    }

    private func proceed() {
        guard !isBusy, !retry.isPending, !bluetoothd.isLeaving else { return }
        if let adapter = held, bluetoothd.adapters[adapter] == nil { held = nil }
        if let adapter = held {
            // Withdrawn from an adapter that is off, an advert can stay in the kernel and return with the power.
            guard isStale, adapter == wanted || wanted != nil || bluetoothd.adapters[adapter]?.isPowered == true else {
                return
            }
            guard isAtRest else { return refreshWait.schedule(at: refreshes.end) { [unowned self] in proceed() } }
            refreshWait.cancel()
            send("Unregister", to: adapter, []) { [unowned self] error in
                if error?.kind != "NoReply" { held = nil }
            }
        } else if let adapter = wanted {
            (isStale, refreshes) = (false, Refreshes())
            send("Register", to: adapter, [.properties([:])]) { [unowned self] error in
                let mayHoldIt = error == nil || error?.kind == "AlreadyExists" || error?.kind == "NoReply"
                if mayHoldIt { held = adapter }
                guard adapter == wanted else { return }
                if let error { fail(error) } else { (isActive, failure, failures) = (true, nil, 0) }
            }
        }
    }

    private func send(
        _ verb: String, to adapter: ObjectPath, _ options: [Value], then apply: @escaping (BusError?) -> Void
    ) {
        isBusy = true
        bluetoothd.service.call(adapter, manager, verb + noun, [.path(path)] + options, timeout: 10) {
            [unowned self] result in
            isBusy = false
            if case .failure(let error) = result { apply(error) } else { apply(nil) }
            proceed()
            onChange()
        }
    }

    /// The first retries are quick, since a controller that has just come back often refuses once.
    private func fail(_ error: BusError) {
        (failure, isActive, isStale) = (error, false, true)
        failures += 1
        retry.schedule(after: min(0.125 * Double(1 << min(failures, 9)), 60)) { [unowned self] in proceed() }
    }
}
