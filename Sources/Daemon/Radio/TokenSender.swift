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

    /// The adapter would send the tokens from its permanent address.
    private(set) var isExposed = false

    private let radio: Radio
    private let advert: Advertisement
    private let connectability: Connectability
    private let timer: Timer
    private var deck: TokenDeck
    private var visibility = Visibility.none
    private var adapter: Adapter?

    init(radio: Radio, key: NodeKey) {
        self.radio = radio
        advert = Advertisement(.broadcast, at: "/org/nigh/tokens", of: radio.bluetoothd)
        connectability = Connectability(through: radio.kernel, on: radio.loop)
        timer = Timer(on: radio.loop)
        deck = TokenDeck(key: key)
    }

    var registration: Registration { advert.registration }

    func update(visibility new: Visibility) {
        let isPrivate = new == .friends
        let isConnectable = connectability.of(isPrivate ? radio.adapter : nil)
        isExposed = isPrivate && isConnectable == true
        let isWanted = isPrivate ? isConnectable == false : new == .everyone && !friendships.isEmpty
        adapter = isWanted ? radio.adapter : nil
        // Tokens sent beside the ID, from the permanent address or before a sleep must not go on afterwards.
        if exchange(&visibility, with: new) != new || adapter == nil { deck.retire() }
        proceed()
    }

    private func proceed() {
        let now = Clocks.wall
        let isCurrent = deck.isCurrent(at: now)
        // While it scans, a legacy controller refuses a new advert and silences a changed one.
        guard let adapter, adapter.sendsAdvertsSideBySide || !adapter.isDiscovering else {
            return registration.keep(on: isCurrent && !registration.isWithdrawn ? adapter : nil)
        }
        guard !isCurrent || !timer.isPending && registration.isSettled else { return registration.keep(on: adapter) }
        var random = SystemRandomNumberGenerator()
        let (page, duration) = deck.nextPage(at: now, isPresent: isPresent, using: &random)
        if let page { advert.show(page.payload, inPlace: isCurrent) }
        registration.keep(on: page == nil ? nil : adapter)
        // A legacy controller sends a changed advert only after a whole interval.
        let least = adapter.sendsAdvertsSideBySide ? 0 : (radio.advertisingInterval ?? 0) + 0.1
        timer.schedule(after: max(duration, least)) { [unowned self] in proceed() }
    }
}
