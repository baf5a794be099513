import Presence

/// A gadget's end of an ATT link, as far as nighd uses it.
struct ATTServer {
    /// An iPhone's.
    private static let mtu = 185

    private let gadget: Gadget
    private let characteristics: [UUID128]
    private var lastRead: [UInt8] = []

    init(_ gadget: Gadget, offering characteristics: [UUID128]) {
        (self.gadget, self.characteristics) = (gadget, characteristics)
    }

    mutating func answer(_ request: [UInt8]) -> [UInt8] {
        typealias Opcode = ATTClient.Opcode
        let refusal = [Opcode.error.rawValue, request[0], 0, 0, ATTClient.attributeNotFound]
        switch Opcode(rawValue: request[0]) {
        case .exchangeMTU: return [Opcode.mtuResponse.rawValue] + Self.mtu.littleEndian16
        case .readByType:
            guard let index = characteristics.firstIndex(where: { $0.bytes == request.dropFirst(5).reversed() }),
                let value = gadget.read(characteristics[index], by: StandIn.address)
            else { return refusal }
            lastRead = value
            let entry = (index + 1).littleEndian16 + value.prefix(Self.mtu - 4)
            return [Opcode.readByTypeResponse.rawValue, UInt8(entry.count)] + entry
        case .readBlob:
            let offset = Int(littleEndian16: request.dropFirst(3))
            return [Opcode.readBlobResponse.rawValue] + lastRead.dropFirst(offset).prefix(Self.mtu - 1)
        case .write:
            let target = characteristics[Int(littleEndian16: request.dropFirst()) - 1]
            return gadget.write(Array(request.dropFirst(3)), to: target, by: StandIn.address)
                ? [Opcode.writeResponse.rawValue] : refusal
        default: return refusal
        }
    }
}
