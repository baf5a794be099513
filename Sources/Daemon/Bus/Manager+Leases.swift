import DBus
import Nigh
import Presence

/// The methods whose effect lasts as long as their caller: listening, beacons and channels.
extension Manager {
    func addLeaseMethods() {
        lend(BusAPI.holdDetecting) { node, client, _ in node.holdDetecting(for: client) }
        lend(BusAPI.monitorRegions) { node, client, arguments throws(NighError) in
            node.leases.monitor(try arguments[0].regions(), for: client)
            node.whereaboutsChanged()
        }
        lend(BusAPI.rangeBeacons) { node, client, arguments throws(NighError) in
            node.leases.range(try arguments[0].regions(), for: client)
            node.reconcile()
        }
        lend(BusAPI.transmitBeacon) { node, client, arguments throws(NighError) in
            let frame = arguments[0].text == nil ? nil : try arguments[0].beacon(power: arguments[1].integer ?? 0)
            try node.transmit(frame.map { .init(frame: $0, wantsToBeAlone: arguments[2].bool == true) }, for: client)
        }
        lend(BusAPI.acceptChannels) { node, client, arguments throws(NighError) in
            try node.acceptChannels(topic: arguments[0].text == nil ? nil : arguments[0].topic(), for: client)
        }
        addChannelMethods()
        node.onCrossing = { [subscribers] client, region, isInside in
            subscribers.tell(client, .nigh(BusAPI.regionChanged, .string(region.description), .bool(isInside)))
        }
        node.onLeaseEnd = { [subscribers] in subscribers.tell($0, .nigh(BusAPI.leaseEnded, .string($1))) }
        node.onBeaconsRanged = { [unowned self] in
            // A crowd's arrivals come in one list.
            guard !rangingTimer.isPending else { return }
            rangingTimer.schedule(after: 0.03) { [unowned self] in publishBeacons() }
        }
    }

    private func addChannelMethods() {
        add(BusAPI.openChannel) { [node, subscribers] call, arguments throws(NighError) in
            let topic = try arguments[1].topic()
            let target: ChannelTarget =
                arguments[0].text == nil ? .anyone(topic: topic) : .peer(try arguments[0].peerID())
            try subscribers.enrol(call.sender)
            try node.openChannel(to: target, topic: topic, for: call.sender, timeout: arguments[2].timeout) {
                call.finish($0.map(\.values).mapError(\.onBus))
            }
        }
        add(BusAPI.send) { [node] call, arguments throws(NighError) in
            try node.channels.end(numbered: arguments[0].channel, of: call.sender).send(arguments[1].bytes ?? []) {
                $0.map { call.fail($0.onBus) } ?? call.reply()
            }
        }
        lend(BusAPI.closeChannel) { node, client, arguments throws(NighError) in
            try node.channels.end(numbered: arguments[0].channel, of: client).close()
        }
        node.channels.onNews = { [subscribers] news, client in
            switch news {
            case .opened(let channel): subscribers.tell(client, .nigh(BusAPI.channelOpened, channel.values))
            case .closed(let number): subscribers.tell(client, .nigh(BusAPI.channelClosed, .uint32(number)))
            case .received(let message, let number):
                subscribers.tell(
                    client, .nigh(BusAPI.channelReceived, .uint32(number), .bytes(message)),
                    weight: 1 + message.count / 256)
            }
        }
    }

    private func publishBeacons() {
        let beacons = node.leases.ranged.isEmpty ? [] : node.presentBeacons
        for (client, regions) in node.leases.ranged {
            let list = beacons.filter { beacon in regions.contains { $0.contains(beacon.id) } }
            subscribers.tell(client, .nigh(BusAPI.beaconsRanged, .list(list.map(\.fields))), weight: 1 + list.count)
        }
    }

    private func lend(_ method: Member, _ act: @escaping (Node, _ client: String, [Value]) throws(NighError) -> Void) {
        add(method) { [node, subscribers] call, arguments throws(NighError) in
            try subscribers.enrol(call.sender)
            try act(node, call.sender, arguments)
            call.reply()
        }
    }
}
