import DBus
import Presence

/// A link that bluetoothd already has, used through its GATT objects. It is someone else's, so we never end it.
final class BorrowedLink: Link {
    /// bluetoothd splits long writes itself.
    let largestWrite = ATTClient.largestWrite

    private let bluetoothd: Bluetoothd
    private let device: ObjectPath
    private var waiting: (characteristic: UUID128, method: Member, arguments: [Value], completion: Completion)?

    init(to device: ObjectPath, of bluetoothd: Bluetoothd) {
        self.bluetoothd = bluetoothd
        self.device = device
        bluetoothd.onGattChange = { [weak self] in self?.attempt() }
    }

    func read(_ characteristic: UUID128, completion: @escaping Completion) {
        waiting = (characteristic, .readValue, [], completion)
        attempt()
    }

    func write(_ value: [UInt8], to characteristic: UUID128, completion: @escaping Completion) {
        waiting = (characteristic, .writeValue, [.bytes(value)], completion)
        attempt()
    }

    /// Waits for the object itself: `ServicesResolved` can come before it, and is also set when discovery fails.
    private func attempt() {
        guard let (characteristic, method, arguments, completion) = waiting else { return }
        guard bluetoothd.devices[device]?.isConnected == true else {
            waiting = nil
            return completion(.failure(.lost))
        }
        guard
            let path = bluetoothd.characteristics.first(where: { $0.value == characteristic && $0.key.isBelow(device) }
            )?.key
        else { return }
        waiting = nil
        bluetoothd.service.call(path, Names.characteristic, method.name, arguments + [.properties([:])]) {
            [weak self] result in
            guard self != nil else { return }
            completion(result.map { $0.first?.bytes ?? [] }.mapError { $0.kind == "NotPermitted" ? .refused : .lost })
        }
    }
}
