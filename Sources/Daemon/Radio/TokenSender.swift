import BlueZ
import Identity
import Linux
import Presence
import Systemd

/// What friends see of this node: pages of tokens, from a random address.
final class TokenSender {
    var isPresent: (PeerID) -> Bool = { _ in false }
    var friendships: [Friendship] {
        get { deck.friendships }
        set { deck.friendships = newValue }
    }
    /// Something changed that `update` should hear of.
    var onChange: () -> Void = {} {
        didSet { (advert.registration.onChange, connectability.onChange) = (onChange, onChange) }
    }

    private let radio: Radio
    private let storage: Storage
    private let advert: Advertisement
    private let connectability: Connectability
    private let timer: Timer
    private var deck: TokenDeck
    /// That of the last tokens.
    private var visibility = Visibility.none
    private var isExposed = false
    private var isOutOfSlots = false
    private var adapter: Adapter?

    init(radio: Radio, key: NodeKey, storage: Storage) throws {
        (self.radio, self.storage) = (radio, storage)
        advert = Advertisement(.broadcast, at: "/org/nigh/tokens", of: radio.bluetoothd)
        connectability = Connectability(through: radio.kernel, on: radio.loop)
        timer = Timer(on: radio.loop)
        deck = TokenDeck(key: key, after: try storage.load(StoredSlot.self)?.slot)
    }

    var registration: Registration { advert.registration }

    /// Why nothing is sent in `friends`, if the cause lies here.
    var obstacle: String? {
        if let failure = connectability.failure {
            return "Nothing is sent, since Nigh cannot check that the adapter keeps its address private (\(failure))."
        }
        guard !isExposed else {
            return
                "Nothing is sent while the adapter is discoverable or connectable, since that would show its permanent"
                + " address. Close the Bluetooth settings; if this stays, switch `bluetoothctl discoverable` on and off."
        }
        return isOutOfSlots ? "The tokens have changed too often just now. Fresh ones go out within a minute." : nil
    }

    func update(visibility new: Visibility) {
        let isPrivate = new == .friends
        let isConnectable = connectability.of(isPrivate ? radio.adapter : nil)
        isExposed = isPrivate && isConnectable == true
        // Beside a broadcast and a scan, a legacy controller fails the user's request to end discoverability.
        let isInTheWay = radio.adapter.map { $0.isDiscoverable && !$0.sendsAdvertsSideBySide } == true
        let isWanted = isPrivate ? isConnectable == false : new == .everyone && !friendships.isEmpty && !isInTheWay
        adapter = isWanted ? radio.adapter : nil
        // No token may be seen both in private and beside the ID or the permanent address.
        if isExposed || adapter != nil && exchange(&visibility, with: new) != new {
            deck.retire()
            advert.blank()
        }
        proceed()
    }

    private func proceed() {
        let now = Clocks.wall
        let isCurrent = deck.isCurrent(at: now)
        guard let adapter, adapter.canChangeAdverts else {
            return registration.keep(on: isCurrent && !registration.isWithdrawn ? adapter : nil)
        }
        guard !isCurrent || !timer.isPending && registration.isSettled else { return registration.keep(on: adapter) }
        guard !isCurrent || !advert.isBehind else {
            timer.schedule(after: PageTurner.dwell / 4) { [unowned self] in proceed() }
            return registration.keep(on: adapter)
        }
        var random = SystemRandomNumberGenerator()
        let lastSlot = deck.slot
        let (page, duration) = deck.nextPage(at: now, isPresent: isPresent, using: &random)
        if let slot = deck.slot, slot != lastSlot { try? storage.store(StoredSlot(slot)) }
        let wasOutOfSlots = exchange(&isOutOfSlots, with: page == nil)
        defer { if wasOutOfSlots != isOutOfSlots { onChange() } }
        if let page { advert.show(page.payload, inPlace: isCurrent) }
        registration.keep(on: page == nil ? nil : adapter)
        // A legacy controller sends a changed advert only after a whole interval.
        let least = adapter.sendsAdvertsSideBySide ? 0 : (radio.advertisingInterval ?? 0) + 0.1
        let round = adapter.advertsTakeTurns ? AdvertRotation.turn * Seconds(adapter.advertCount) : 0
        timer.schedule(after: max(duration, least, round)) { [unowned self] in proceed() }
    }
}
