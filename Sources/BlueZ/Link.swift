import Linux
import Presence

public enum LinkFailure: Error {
    /// The device answered with an error.
    case refused
    case lost
}

/// A GATT client's view of one device. One operation runs at a time, with no deadline of its own.
/// Releasing the link ends it, and drops any pending completion.
public protocol Link: AnyObject {
    typealias Completion = (Result<[UInt8], LinkFailure>) -> Void

    /// Known once a read has completed.
    var largestWrite: Int { get }

    func read(_ characteristic: UUID128, completion: @escaping Completion)
    /// The characteristic must have been read first.
    func write(_ value: [UInt8], to characteristic: UUID128, completion: @escaping Completion)
}

extension Bluetoothd {
    /// Links that we open are always ATT sockets. `Device1.Connect` would hand the device to bluetoothd's plugins,
    /// which start pairing for a battery level or a keyboard service, and may pick classic Bluetooth.
    public func openLink(to address: Address, on adapter: Adapter, through kernel: some Kernel) -> (any Link)? {
        do {
            return try SocketLink(kernel.connectATT(to: address, on: adapter), on: service.connection.loop)
        } catch {
            guard error.isBusy, let device = path(of: address, on: adapter) else { return nil }
            return BorrowedLink(to: device, of: self)
        }
    }
}
