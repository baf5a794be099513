import Presence
import Simulator
import Testing
import Traces

@Suite struct AgreementTests {
    @Test(arguments: 1...3 as ClosedRange<UInt64>, [false, true])
    func aReplayGivesTheRangesThatTheEngineDid(seed: UInt64, fast: Bool) throws {
        let room = Room(seed: seed)
        (room.air.fading, room.air.loss) = (8, 0.2)
        let laptop = room.addLaptop(fast: fast)
        let (node, origin) = (room.air.add(.node), room.time)
        var rows = [TraceRow.listening(true, time: 0)]
        laptop.onAction = { action, time in
            switch action {
            case .recordListening(let isOn): rows.append(.listening(isOn, time: time - origin))
            case .record(_, let reading):
                rows.append(.reading(time: time - origin, rssi: reading.rssi, txPower: reading.txPower, correction: 0))
            default: break
            }
        }
        room.change(laptop) { $0.isRecording = true }
        var ranges: [Proximity] = []
        for metres in [2, 8, nil, 20, 4.5, nil] {
            node.metres = metres
            for _ in 1...50 {
                room.advance(by: 1)
                ranges.append(laptop.foundDevices[node.id] ?? .unknown)
            }
        }
        let replayed = try replay(rows).map(\.range)
        #expect(Set(replayed).count == 4)
        #expect(ranges.starts(with: replayed))
    }
}
