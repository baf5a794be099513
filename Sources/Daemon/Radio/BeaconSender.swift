import BlueZ
import DBus
import Nigh
import Presence

/// The iBeacons that clients transmit, one each.
final class BeaconSender {
    struct Request: Equatable {
        let frame: BeaconFrame
        let wantsToBeAlone: Bool
    }

    var onChange: () -> Void = {}

    /// Controllers have five or so adverts, of which we may need three already.
    private static let capacity = 2

    private let radio: Radio
    private let adverts: [Advertisement]
    private var slots = [(client: String, request: Request)?](repeating: nil, count: capacity)

    init(radio: Radio) {
        self.radio = radio
        adverts = (0..<Self.capacity).map {
            Advertisement(
                .broadcast, company: BeaconFrame.appleCompany, at: ObjectPath("/org/nigh").appending("beacon\($0)"),
                of: radio.bluetoothd)
        }
        for advert in adverts { advert.registration.onChange = { [unowned self] in onChange() } }
    }

    var clients: [String] { slots.compactMap { $0?.client } }

    var isOnAir: Bool { !clients.isEmpty && zip(slots, adverts).allSatisfy { $0 == nil || $1.registration.isActive } }

    var failure: BusError? { adverts.lazy.compactMap(\.registration.failure).first }

    var needsAllAdvertising: Bool {
        radio.adapter?.sendsAdvertsSideBySide == false && slots.contains { $0?.request.wantsToBeAlone == true }
    }

    func set(_ request: Request?, for client: String) throws(NighError) {
        let own = slots.firstIndex { $0?.client == client }
        guard let index = own ?? slots.firstIndex(where: { $0 == nil }) else {
            guard request != nil else { return }
            throw NighError(.limitExceeded, "\(Self.capacity) programs are sending beacons already.")
        }
        slots[index] = request.map { (client, $0) }
    }

    func bluetoothdRestarted() {
        for advert in adverts { advert.registration.forget() }
    }

    /// Returns whether a change is waiting for the scan to stop.
    func update() -> Bool {
        var isWaiting = false
        for (slot, advert) in zip(slots, adverts) {
            guard let payload = slot?.request.frame.payload, let adapter = radio.adapter else {
                advert.registration.keep(on: nil)
                continue
            }
            guard adapter.canChangeAdverts else {
                isWaiting = isWaiting || advert.payload != payload || advert.registration.isWithdrawn
                continue
            }
            advert.show(payload, inPlace: true)
            advert.registration.keep(on: adapter)
        }
        return isWaiting
    }
}
