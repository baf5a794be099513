/// Just enough of the attribute protocol to read and write characteristics by UUID, with no service discovery.
/// It never answers an error by raising security, so it cannot start pairing.
public struct ATTClient {
    public enum Step: Equatable {
        case send([UInt8])
        /// The operation is over, with the value that was read, if any.
        case done([UInt8])
        /// The peer answered, but not with what was asked for.
        case refused
        /// The peer sent a notification. Any operation goes on.
        case notified
        case wait
    }

    public enum Opcode: UInt8 {
        case error = 0x01
        case exchangeMTU, mtuResponse
        case readByType = 0x08
        case readByTypeResponse, read, readResponse, readBlob, readBlobResponse
        case write = 0x12
        case writeResponse
        case notification = 0x1B
        case indication = 0x1D
        case confirmation
    }

    private enum State {
        case idle
        case exchangingMTU
        case finding(UUID128)
        case findingDescriptor
        case continuing(handle: [UInt8], soFar: [UInt8])
        case writing
    }

    public static let attributeNotFound: UInt8 = 0x0A
    /// The UUID of the descriptor that turns notifications on.
    public static let clientConfiguration = 0x2902
    /// BlueZ 5.66 counts the handle's two bytes towards the limit on a value, and refuses more.
    public static let largestWrite = largestValue - 2

    private static let largestValue = 512
    private static let offeredMTU = 517
    private static let smallestMTU = 23

    private var state = State.idle
    private var mtu = smallestMTU
    private var handles: [UUID128: [UInt8]] = [:]

    public init() {}

    public var largestWrite: Int { min(mtu - 3, Self.largestWrite) }

    public mutating func exchangeMTU() -> Step {
        state = .exchangingMTU
        return .send([Opcode.exchangeMTU.rawValue] + Self.offeredMTU.littleEndian16)
    }

    public mutating func read(_ characteristic: UUID128) -> Step {
        if let handle = handles[characteristic] {
            state = .continuing(handle: handle, soFar: [])
            return .send([Opcode.read.rawValue] + handle)
        }
        state = .finding(characteristic)
        return .send([Opcode.readByType.rawValue, 0x01, 0x00, 0xFF, 0xFF] + characteristic.bytes.reversed())
    }

    /// The characteristic must have been read, which is how its handle is learnt.
    public mutating func write(_ value: [UInt8], to characteristic: UUID128) -> Step {
        guard let handle = handles[characteristic], value.count <= largestWrite else { return .refused }
        state = .writing
        return .send([Opcode.write.rawValue] + handle + value)
    }

    /// Turns its notifications on. It too must have been read.
    public mutating func subscribe(to characteristic: UUID128) -> Step {
        guard let handle = handles[characteristic] else { return .refused }
        state = .findingDescriptor
        return .send([Opcode.readByType.rawValue] + handle + [0xFF, 0xFF] + Self.clientConfiguration.littleEndian16)
    }

    public mutating func receive(_ packet: [UInt8]) -> Step {
        guard let code = packet.first else { return .wait }
        let body = Array(packet.dropFirst())
        switch (state, Opcode(rawValue: code)) {
        case (.exchangingMTU, .mtuResponse):
            adoptMTU(body)
            return finish(.done([]))
        case (.exchangingMTU, .error), (.writing, .writeResponse): return finish(.done([]))
        case (.finding(let characteristic), .readByTypeResponse):
            guard body.count >= 3, body[0] >= 2, body.count > Int(body[0]) else { return finish(.refused) }
            let (handle, value) = (Array(body[1...2]), Array(body[3..<1 + Int(body[0])]))
            handles[characteristic] = handle
            return advance(handle, soFar: value, isWhole: value.count < min(mtu - 4, 253))
        case (.findingDescriptor, .readByTypeResponse) where body.count >= 3:
            state = .writing
            return .send([Opcode.write.rawValue] + body[1...2] + 1.littleEndian16)
        case (.continuing(let handle, let soFar), .readBlobResponse),
            (.continuing(let handle, let soFar), .readResponse):
            return advance(handle, soFar: soFar + body, isWhole: body.count < mtu - 1)
        case (.continuing(_, let soFar), .error):
            let invalidOffsetOrNotLong: [UInt8?] = [0x07, 0x0B]
            return finish(invalidOffsetOrNotLong.contains(body.last) ? .done(soFar) : .refused)
        case (.finding, .error), (.findingDescriptor, .error), (.writing, .error): return finish(.refused)
        case (_, .notification): return .notified
        default: return answer(code, body)
        }
    }

    /// The peer's own stack asks things too, and would stall with no answer. We have no attributes on this link.
    private mutating func answer(_ code: UInt8, _ body: [UInt8]) -> Step {
        if code == Opcode.indication.rawValue { return .send([Opcode.confirmation.rawValue]) }
        if code == Opcode.exchangeMTU.rawValue {
            adoptMTU(body)
            return .send([Opcode.mtuResponse.rawValue] + Self.offeredMTU.littleEndian16)
        }
        let isRequest = code.isMultiple(of: 2) && code & 0x40 == 0 && code != Opcode.confirmation.rawValue
        let handle = body.count >= 2 ? body[..<2] : [0, 0]
        return isRequest ? .send([Opcode.error.rawValue, code] + handle + [Self.attributeNotFound]) : .wait
    }

    private mutating func adoptMTU(_ body: [UInt8]) {
        guard body.count == 2 else { return }
        mtu = min(max(Int(littleEndian16: body), Self.smallestMTU), Self.offeredMTU)
    }

    private mutating func advance(_ handle: [UInt8], soFar: [UInt8], isWhole: Bool) -> Step {
        guard soFar.count <= Self.largestValue else { return finish(.refused) }
        guard !isWhole else { return finish(.done(soFar)) }
        state = .continuing(handle: handle, soFar: soFar)
        return .send([Opcode.readBlob.rawValue] + handle + soFar.count.littleEndian16)
    }

    private mutating func finish(_ step: Step) -> Step {
        state = .idle
        return step
    }
}

extension Int {
    public init(littleEndian16 bytes: some BidirectionalCollection<UInt8>) {
        self = bytes.prefix(2).reversed().reduce(0) { $0 << 8 | Int($1) }
    }

    public var littleEndian16: [UInt8] { [UInt8(truncatingIfNeeded: self), UInt8(truncatingIfNeeded: self >> 8)] }
}
