import Presence

/// What is at the far end of an ATT link. Nil, or false, refuses a request.
protocol Peripheral: AnyObject {
    var mtu: Int { get }
    /// In the order of their handles.
    var characteristics: [UUID128] { get }

    func read(_ characteristic: UUID128, then done: @escaping ([UInt8]?) -> Void)
    func write(_ value: [UInt8], to characteristic: UUID128, then done: @escaping (Bool) -> Void)
    /// It runs `answer` once a request would have crossed the air and come back.
    func afterRoundTrip(_ answer: @escaping () -> Void)
}

/// A gadget answers at once.
final class GadgetPeripheral: Peripheral {
    /// An iPhone's.
    let mtu = 185
    let characteristics: [UUID128]

    private let gadget: Gadget
    private let central: Address

    init(_ gadget: Gadget, offering characteristics: [UUID128], to central: Address) {
        (self.gadget, self.characteristics, self.central) = (gadget, characteristics, central)
    }

    func read(_ characteristic: UUID128, then done: ([UInt8]?) -> Void) {
        done(gadget.read(characteristic, by: central))
    }

    func write(_ value: [UInt8], to characteristic: UUID128, then done: (Bool) -> Void) {
        done(gadget.write(value, to: characteristic, by: central))
    }

    func afterRoundTrip(_ answer: () -> Void) { answer() }
}

/// The server's end of an ATT link, as far as nighd uses it.
final class ATTServer {
    private typealias Opcode = ATTClient.Opcode

    /// Above every characteristic's.
    private static let descriptorHandle = 0x100

    private let peripheral: any Peripheral
    private let send: ([UInt8]) -> Void
    private var lastRead: [UInt8] = []
    private var isSubscribed = false

    init(_ peripheral: any Peripheral, send: @escaping ([UInt8]) -> Void) {
        (self.peripheral, self.send) = (peripheral, send)
    }

    func notify() { if isSubscribed { send([Opcode.notification.rawValue, 0, 0, 0]) } }

    func receive(_ request: [UInt8]) { peripheral.afterRoundTrip { [weak self] in self?.answer(request) } }

    private func answer(_ request: [UInt8]) {
        let (mtu, handle, send) = (peripheral.mtu, Int(littleEndian16: request.dropFirst()), send)
        let refusal = [Opcode.error.rawValue, request[0], 0, 0, ATTClient.attributeNotFound]
        func read(_ index: Int?, as reply: @escaping ([UInt8]) -> [UInt8]) {
            guard let index, peripheral.characteristics.indices.contains(index) else { return send(refusal) }
            peripheral.read(peripheral.characteristics[index]) { [weak self] value in
                self?.lastRead = value ?? []
                send(value.map(reply) ?? refusal)
            }
        }
        func found(_ handle: Int, _ value: [UInt8]) -> [UInt8] {
            let entry = handle.littleEndian16 + value.prefix(min(mtu - 4, 253))
            return [Opcode.readByTypeResponse.rawValue, UInt8(entry.count)] + entry
        }
        switch Opcode(rawValue: request[0]) {
        case .exchangeMTU: send([Opcode.mtuResponse.rawValue] + mtu.littleEndian16)
        case .readByType where request.suffix(from: 5).elementsEqual(ATTClient.clientConfiguration.littleEndian16):
            send(found(Self.descriptorHandle, [0, 0]))
        case .readByType:
            let index = peripheral.characteristics.firstIndex { $0.bytes == request.dropFirst(5).reversed() }
            read(index) { found((index ?? 0) + 1, $0) }
        case .read: read(handle - 1) { [Opcode.readResponse.rawValue] + $0.prefix(mtu - 1) }
        case .readBlob:
            send(
                [Opcode.readBlobResponse.rawValue]
                    + lastRead.dropFirst(Int(littleEndian16: request.dropFirst(3))).prefix(mtu - 1))
        // As BlueZ 5.66 does, it counts the handle towards a value's 512 bytes.
        case .write where request.count - 1 > 512: send(refusal)
        case .write where handle == Self.descriptorHandle:
            isSubscribed = true
            send([Opcode.writeResponse.rawValue])
        case .write where peripheral.characteristics.indices.contains(handle - 1):
            peripheral.write(Array(request.dropFirst(3)), to: peripheral.characteristics[handle - 1]) {
                send($0 ? [Opcode.writeResponse.rawValue] : refusal)
            }
        default: send(refusal)
        }
    }
}
