import DBus
import Linux
import Nigh
import Presence
import Systemd

/// The bus API: checks each call, passes it to the node, and tells clients the node's news.
final class Manager {
    let node: Node
    let subscribers: Subscribers
    let rangingTimer: Timer

    private let authority: Authority
    private let polls: LongPolls
    private let foundDevicesTimer: Timer
    private var interface = Interface(BusAPI.interface)

    init(for node: Node, on connection: Connection) {
        self.node = node
        authority = Authority(on: connection)
        subscribers = Subscribers(on: connection)
        polls = LongPolls(on: connection.loop)
        (foundDevicesTimer, rangingTimer) = (Timer(on: connection.loop), Timer(on: connection.loop))

        interface = Interface(BusAPI.interface, signals: BusAPI.signals) { [unowned self] in properties }
        interface.unannounced = Set(properties.keys).subtracting(node.status.properties.keys)
        addControls()
        addQueries()
        addPeopleMethods()
        addPlaceMethods()
        addSigningMethods()
        addLeaseMethods()
        connection.objects[BusAPI.path] = [interface]
        connection.objects.gate = { [unowned self] in
            authority.admit($0, needing: Self.right(for: $0.message), proceed: $1)
        }
        connection.watchOwners { [unowned self] name, owner in if owner == nil { forget(name) } }
        authority.onRulesChange = { [unowned self] in recheckSubscribers() }
        node.people.onErase = polls.reset
        subscribers.onChange = { [unowned self] in demandChanged() }
    }

    func publish(_ events: [Event]) {
        polls.publish(events)
        for event in events {
            switch event.kind {
            case .peer(let change, _): subscribers.send(.nigh(BusAPI.signal(for: change), .properties(event.fields)))
            case .place: subscribers.send(.nigh(BusAPI.placeChanged, .properties(event.fields)))
            case .state(let status):
                subscribers.send(.nigh(BusAPI.stateChanged, .properties(event.fields)))
                subscribers.send(.propertiesChanged(BusAPI.path, BusAPI.interface, status.properties))
            }
        }
    }

    func publish(_ measurement: Measurement) {
        subscribers.send(.nigh(BusAPI.measured, .properties(measurement.fields)), needing: .measurements)
    }

    private func addControls() {
        control(BusAPI.startBroadcasting) { node, _ throws(NighError) in try node.startBroadcasting() }
        control(BusAPI.stopBroadcasting) { node, _ throws(NighError) in try node.setVisibility(.none, for: nil) }
        control(BusAPI.startDetecting) { node, _ throws(NighError) in try node.setDetecting(true) }
        control(BusAPI.stopDetecting) { node, _ throws(NighError) in try node.setDetecting(false) }
        control(BusAPI.pause) { node, arguments throws(NighError) in try node.pause(for: arguments[0].duration) }
        control(BusAPI.setVisibility) { node, arguments throws(NighError) in
            try node.setVisibility(arguments[0].visibility(), for: arguments[1].duration)
        }
        control(BusAPI.setCorrection) { node, arguments throws(NighError) in
            try node.setCorrection(arguments[1].double ?? 0, for: arguments[0].peerID())
        }
        add(BusAPI.holdVisibility) { [node] call, arguments throws(NighError) in
            try node.hold(arguments[0].visibility(), for: call.sender)
            call.reply()
        }
    }

    private func addQueries() {
        add(BusAPI.getFoundDevices) { [unowned self] call, _ in call.reply(foundDevices) }
        add(BusAPI.getPeers) { [unowned self] call, _ in
            call.reply(.string(polls.cursor), .list(node.presentPeers.map(\.fields)))
        }
        add(BusAPI.waitForChanges) { [polls] call, arguments throws(NighError) in
            try polls.wait(call, after: arguments[0].string ?? "", timeout: arguments[1].timeout)
        }
        add(BusAPI.subscribe) { [unowned self] call, arguments throws(NighError) in
            let options = try SubscriptionOptions(arguments[0].properties ?? [:])
            try subscribers.add(call.sender, options: options)
            call.reply()
            if options.contains(.measurements) { publish(node.listening) }
        }
        add(BusAPI.unsubscribe) { [subscribers] call, _ in
            subscribers.unsubscribe(call.sender)
            call.reply()
        }
    }

    func control(_ method: Member, _ act: @escaping (Node, [Value]) throws(NighError) -> Void) {
        add(method) { [node] call, arguments throws(NighError) in
            try act(node, arguments)
            call.reply()
        }
    }

    func add(_ method: Member, _ handler: @escaping (Call, [Value]) throws(NighError) -> Void) {
        interface.add(method) { call, arguments throws(BusError) in
            do throws(NighError) { try handler(call, arguments) } catch { throw error.onBus }
        }
    }

    /// Whatever is not known to be a query counts as control. So does `read`, since it puts our address on the air.
    private static func right(for call: Message) -> Authority.Right {
        let queries = [
            BusAPI.getFoundDevices, BusAPI.getPeers, BusAPI.waitForChanges, BusAPI.unsubscribe, BusAPI.getPeople,
            BusAPI.getInvitation, BusAPI.getHistory, BusAPI.getPlaces, BusAPI.monitorRegions, BusAPI.rangeBeacons,
        ].map(\.name)
        guard call.member == BusAPI.subscribe.name else {
            return (queries + ["Get", "GetAll"]).contains(call.member) ? .observe : .control
        }
        return (try? SubscriptionOptions(call.arguments.first?.properties ?? [:]))?.contains(.read) == true
            ? .control : .observe
    }

    private var properties: Properties {
        var status = node.status
        status.activity = node.activity
        status.activity?.fastClients = subscribers.names(wanting: .fast).compactMap(authority.process).sorted()
        return status.properties
    }

    private var foundDevices: Value { BusAPI.encode(node.reports.lazy.map { ($0.claim.id.text, $0.range) }) }

    private func forget(_ client: String) {
        // Most names that leave the bus never called us.
        guard authority.knows(client) else { return }
        authority.forget(client)
        subscribers.remove(client)
        polls.forget(client)
        node.forget(client)
    }

    private func recheckSubscribers() {
        for name in subscribers.names {
            authority.ask(whether: name, has: .observe) { [subscribers] in subscribers.setAllowed($0, for: name) }
        }
    }

    private func demandChanged() {
        node.demand = subscribers.demand
        guard subscribers.demand.contains(.foundDevices) else { return foundDevicesTimer.cancel() }
        if !foundDevicesTimer.isPending { scheduleFoundDevices() }
    }

    /// Just after the whole second, on which ranges are made.
    private func scheduleFoundDevices() {
        foundDevicesTimer.schedule(at: Clocks.uptime.rounded(.down) + 1.01) { [unowned self] in
            let ranges = foundDevices
            subscribers.send(
                .nigh(BusAPI.foundDevices, ranges), needing: .foundDevices, weight: 1 + ranges.items.count / 4)
            scheduleFoundDevices()
        }
    }
}
