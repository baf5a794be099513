import Identity
import JSON

/// The encrypted line between a host and one guest, on whichever carrier.
struct Line {
    let other: Membership
    private(set) var route: Route

    private let isHost: Bool
    private var cipher: RoomCipher
    private var roomTopic = ""

    /// Nil unless the other's greeting is for this room, and from the node at the far end of the channel.
    init?(
        own key: SeatKey, nonce: [UInt8], greeted message: [UInt8], by peerID: String, on channel: UInt32,
        in code: RoomCode, isHost: Bool
    ) {
        guard let greeting = Greeting(json: message), let other = Membership(bytes: Array(greeting.membership)),
            other.room == code.description, other.id.text == peerID,
            let cipher = RoomCipher(
                of: key, with: other, hostNonce: isHost ? nonce : Array(greeting.nonce),
                guestNonce: isHost ? Array(greeting.nonce) : nonce, isHost: isHost)
        else { return nil }
        (self.other, self.cipher, self.isHost, route) = (other, cipher, isHost, .channel(channel))
    }

    static func hostFilter(for roomTopic: String) -> String { "nigh/room/\(roomTopic)/up/+" }

    var guestFilter: String { topic(isDown: true) }

    var isOnBroker: Bool { if case .broker = route { true } else { false } }

    var hangUp: [RoomEffect] { if case .channel(let number) = route { [.close(channel: number)] } else { [] } }

    /// Returns what ends its channel.
    mutating func moveToBroker(under topic: String) -> [RoomEffect] {
        defer { (route, roomTopic) = (.broker(cipher.name), topic) }
        return hangUp
    }

    mutating func send(_ message: some Encodable) -> RoomEffect { send(json: message.json) }

    mutating func send(json: [UInt8]) -> RoomEffect {
        switch route {
        case .channel(let number): .send(cipher.seal(json), onChannel: number)
        case .broker: .publish(cipher.seal(json), topic: topic(isDown: isHost))
        }
    }

    mutating func open<Message: Decodable>(_ packet: [UInt8]) -> Message? {
        cipher.open(packet).flatMap(Message.init(json:))
    }

    private func topic(isDown: Bool) -> String { "nigh/room/\(roomTopic)/\(isDown ? "down" : "up")/\(cipher.name)" }
}
