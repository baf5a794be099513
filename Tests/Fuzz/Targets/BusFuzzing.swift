import BlueZ
import DBus
import Daemon
import Identity
import Nigh
import Presence

/// The input is a message as it comes from the bus. Each argument goes to everything that reads arguments.
enum BusFuzzing {
    static var seeds: [[UInt8]] {
        let peer = Peer(id: "a", range: .near, rssi: -80, distance: 7, age: 1, claimedName: "b", isVerified: true)
        let device: Properties = [
            "Adapter": .path("/org/bluez/hci0"), "Address": .string("00:AA:00:00:00:01"), "RSSI": .int16(-60),
            "AddressType": .string("random"), "UUIDs": .strings([Scheme.service.text]), "TxPower": .int16(4),
            "ManufacturerData": .array(of: "{qv}", [.entry(.uint16(0x4C), .variant(.bytes(OverflowArea.payload)))]),
        ]
        let dictionaries: [Properties] = [
            device, ["fast": .bool(true)], Event(.peer(.arrived, peer), time: 1).fields,
            Event(.state(Status()), time: 1).fields,
        ]
        return (dictionaries.map(Value.properties) + [.string("00000001-0")]).map {
            Message.signal("/", "a.b", "C", [$0]).bytes
        }
    }

    static func run(_ input: [UInt8]) -> Bool {
        guard let arguments = Message(bytes: input)?.arguments else { return false }
        for argument in arguments {
            if let fields = argument.properties {
                _ = (try? SubscriptionOptions(fields), Invitation(text: NewFriend(fields).invitation))
                _ = Device(fields).map { ($0.advert.tag, $0.advert.frame, $0.advert.hasOverflowBit) }
                // libdbus aborts on anything that it cannot send.
                _ = Event(fields).map { Message.signal("/", "a.b", "C", [.properties($0.fields)]) }
            } else if let text = argument.string {
                _ = (
                    ChangeLog(epoch: 1).events(after: text), PeerID(text), UUID128(text), Address(text, isRandom: false)
                )
            }
        }
        return true
    }
}
