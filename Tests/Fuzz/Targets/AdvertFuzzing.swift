import Presence

/// Records of delay, address, RSSI, TX power, kind and manufacturer data go through the engine.
enum AdvertFuzzing {
    private static let id = PeerID(Scheme.idCharacteristic)

    static var seeds: [[UInt8]] {
        let header: [UInt8] = [9, 1, 196, 4]
        return [
            [UInt8](records: header + [0] + (IdentityFrame(id: id, powerAtOneMetre: -60)?.payload ?? [])),
            [UInt8](
                records: header + [1] + Tag(id: id, flags: .provesID).payload, [250, 1, 190, 4, 1], [250, 1, 190, 4, 1]),
            [UInt8](records: header + [2] + OverflowArea.payload, [250, 1, 190, 4, 0], [250, 1, 190, 4, 0]),
        ]
    }

    static func run(_ input: [UInt8]) -> Bool {
        var engine = Engine(ownID: PeerID(Scheme.service), settings: Settings(), seed: 1)
        var (time, conditions) = (Seconds(0), Conditions())
        func handle(_ input: Input) {
            for action in engine.handle(input, at: time) {
                if action == .startScan { handle(.scanStarted) }
                if case .dial = action { handle(.dialEnded(.identified(Claim(id: id)))) }
            }
        }
        (conditions.isDetecting, conditions.hasRadio, conditions.mayConnect, conditions.wantsSpeed) = (
            true, true, true, true
        )
        (conditions.regions, conditions.channelTargets) = (
            [.all, Region(Scheme.service)], [.anyone(topic: "a"), .peer(id)]
        )
        handle(.conditions(conditions))
        for record in input.records where record.count >= 5 {
            let arrival = time + Seconds(record[0]) / 50
            while let wake = engine.nextWake, wake <= arrival {
                time = max(wake, time.nextUp)
                handle(.wake)
            }
            time = max(time, arrival)
            _ = TokenPage(payload: Array(record[5...])).map { precondition($0.payload == Array(record[5...])) }
            let company = record[4] & 2 == 0 ? Scheme.company : OverflowArea.company
            handle(
                .advert(
                    Advert(
                        address: Address(number: UInt64(record[1]), isRandom: true),
                        rssi: Int(Int8(bitPattern: record[2])),
                        txPower: Int(Int8(bitPattern: record[3])), services: record[4] & 1 == 0 ? [] : [Scheme.service],
                        manufacturerData: [company: Array(record[5...])])))
            precondition(engine.peers.reports.allSatisfy { $0.rssi.isFinite && $0.distance.isFinite })
        }
        return engine.peers.count > 0
    }
}
