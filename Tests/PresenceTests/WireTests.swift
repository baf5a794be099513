import Presence
import Testing

@Suite struct WireTests {
    let id = PeerID("00112233-4455-6677-8899-AABBCCDDEEFF")!

    @Test func theTagAndTheFrameHaveTheDocumentedBytes() {
        #expect(PeerID("a")!.shortHash(name: nil) == 0x0C_292C)  // FNV-1a's published value is E40C292C
        #expect(
            Tag(id: PeerID("a")!, flags: [.provesID, .sendsFrame]).payload == [0x4E, 0x15, 0x7F, 0x0C, 0x29, 0x2C])
        #expect(
            IdentityFrame(id: id, powerAtOneMetre: -60)?.payload.map(\.hex).joined()
                == "BEAC00112233445566778899AABBCCDDEEFF8C422626C401")
    }

    @Test(arguments: [nil, -100, -20])
    func bothSurviveTheAir(power: Int?) {
        let (tag, frame) = (
            Tag(id: id, flags: .dials, powerAtOneMetre: power), IdentityFrame(id: id, powerAtOneMetre: power)!
        )
        #expect(Tag(payload: tag.payload) == tag)
        #expect(IdentityFrame(payload: frame.payload) == frame)
    }

    @Test func theOverflowBitIsFoundOnlyInAWholeArea() {
        func matches(_ data: [UInt8]) -> Bool {
            Advert(address: Address(number: 1, isRandom: true), rssi: -60, manufacturerData: [0x4C: data])
                .hasOverflowBit
        }
        let area: [UInt8] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0]
        #expect(matches(area))
        #expect(matches([0x10, 2, 0x0B, 0] + area))
        #expect(!matches(area.dropLast()))
        #expect(!matches(area.map { $0 == 2 ? 0xFD : $0 }))
    }

    @Test(arguments: [[], [0xFF, 0xFE], [65, 0, 66], [UInt8](repeating: 65, count: 129)])
    func anUnusableIDIsRefused(bytes: [UInt8]) { #expect(PeerID(bytes: bytes) == nil) }

    @Test func controlCharactersAreShownAndNotObeyed() {
        #expect("a\u{1B}[2J\n\u{9B}\u{202E}é".printable == #"a\u001B[2J\u000A\u009B\u202Eé"#)
    }

    @Test(arguments: [0, 18, 19, 20, 36, 41, 128, 512])
    func aValueOfAnyLengthIsReadWholeAtTheSmallestMTU(length: Int) {
        let value = (0..<length).map { UInt8(truncatingIfNeeded: $0) }
        var client = ATTClient()
        _ = client.read(Scheme.idCharacteristic)
        var step = client.receive([0x09, UInt8(2 + min(length, 19)), 7, 0] + value.prefix(19))
        while case .send(let request) = step {
            #expect(request.starts(with: [0x0C, 7, 0]))
            step = client.receive([0x0D] + value.dropFirst(Int(littleEndian16: request.suffix(2))).prefix(22))
        }
        #expect(step == .done(value))
    }

    @Test func aDemandForEncryptionIsARefusalAndThePeersOwnRequestsAreAnswered() {
        var client = ATTClient()
        _ = client.read(Scheme.idCharacteristic)
        #expect(client.receive([0x10, 1, 0, 0xFF, 0xFF, 0, 0x28]) == .send([0x01, 0x10, 1, 0, 0x0A]))
        #expect(client.receive([0x01, 0x08, 7, 0, 0x0F]) == .refused)
    }
}
