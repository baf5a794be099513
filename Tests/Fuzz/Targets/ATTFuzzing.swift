import Presence

/// Each record is a packet from the peer, while we exchange MTUs, read and write.
enum ATTFuzzing {
    static var seeds: [[UInt8]] {
        [
            [UInt8](
                records: [3, 23, 0], [9, 21, 7, 0] + [UInt8](repeating: 65, count: 19), [0x1D, 1, 0], [0x0D, 66], [0x13]
            )
        ]
    }

    static func run(_ input: [UInt8]) -> Bool {
        var (client, finished) = (ATTClient(), 0)
        _ = client.exchangeMTU()
        for packet in input.records {
            switch client.receive(packet) {
            case .send(let answer): precondition((1...23).contains(answer.count))
            case .notified, .wait: break
            case .refused: _ = client.read(Scheme.idCharacteristic)
            case .done(let value):
                precondition(value.count <= 512)
                finished += 1
                _ =
                    finished.isMultiple(of: 2)
                    ? client.write([1], to: Scheme.idCharacteristic) : client.read(Scheme.idCharacteristic)
            }
            precondition((20...510).contains(client.largestWrite))
        }
        return finished >= 3
    }
}
