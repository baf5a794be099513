import Linux
import Presence
import Systemd

/// Whether an adapter is connectable, which makes it send even a broadcast advert from its permanent address.
/// Older BlueZ does not say, and it can outlast `Discoverable`, so this asks the kernel's management socket too.
public final class Connectability {
    public var onChange: () -> Void = {}

    /// Why the kernel cannot be asked, until it can.
    public private(set) var failure: SystemError?

    private static let retryInterval: Seconds = 3
    private static let (readInfo, commandComplete, newSettings) = (0x0004, 0x0001, 0x0006)
    private static let connectableBit: UInt8 = 0x02

    private let kernel: any Kernel
    private let loop: EventLoop
    private let retry: Timer
    private var index: UInt16?
    private var watch: Watch?
    private var kernelSays: Bool?

    public init(through kernel: any Kernel, on loop: EventLoop) {
        (self.kernel, self.loop, retry) = (kernel, loop, Timer(on: loop))
    }

    /// Nil until the kernel has answered. It follows this adapter until it is asked about another, or none.
    public func of(_ adapter: Adapter?) -> Bool? {
        if exchange(&index, with: adapter?.index) != adapter?.index { askAfresh() }
        return adapter?.isDiscoverable == true ? true : kernelSays
    }

    private func askAfresh() {
        (watch, kernelSays, failure) = (nil, nil, nil)
        retry.cancel()
        guard let index else { return }
        do { try follow(index) } catch { failure = error }
        retry.schedule(after: Self.retryInterval) { [unowned self] in
            guard kernelSays == nil else { return }
            askAfresh()
            onChange()
        }
    }

    private func follow(_ index: UInt16) throws(SystemError) {
        let socket = try kernel.openManagement()
        try socket.send([Self.readInfo, Int(index), 0].flatMap(\.littleEndian16))
        watch = try Watch(socket.descriptor, for: .reading, on: loop) { [unowned self] in
            let before = kernelSays
            do { try socket.receive().map(take) } catch {
                (watch, kernelSays) = (nil, nil)
                retry.schedule(after: Self.retryInterval) { [unowned self] in askAfresh() }
            }
            if kernelSays != before { onChange() }
        }
    }

    /// An event is its code, the adapter's index and a length, then its parameters.
    private func take(_ event: [UInt8]) {
        func number(at offset: Int) -> Int { Int(littleEndian16: event.dropFirst(offset)) }
        guard number(at: 2) == index.map(Int.init) else { return }
        let isInfo = number(at: 0) == Self.commandComplete && number(at: 6) == Self.readInfo
        guard let offset = isInfo ? 22 : number(at: 0) == Self.newSettings ? 6 : nil, offset < event.count else {
            return
        }
        kernelSays = event[offset] & Self.connectableBit != 0
    }
}
