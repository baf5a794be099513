import Identity
import Presence

/// Something with a radio, in the terms of the real world: it comes, moves, changes address and goes.
package final class Gadget {
    package enum Kind: Sendable {
        /// The iOS library, with its app on the screen.
        case phone
        case backgroundPhone
        /// An iPhone on which some other app sets our overflow bit.
        case lookalike
        case node
        /// A Nigh node whose controller cannot send the identity frame.
        case oldNode
        /// A Nigh node that is visible to friends only.
        case privateNode
        case stranger
        /// It sends only its `beacon`.
        case beacon
        /// Another stand-in, whose adverts are relayed.
        case laptop
    }

    /// What it does with a link.
    package enum Conduct: Sendable { case answers, aborts, staysSilent, lacksService }

    package var kind: Kind { didSet { adverts = makeAdverts() } }
    package var address: Address { didSet { adverts = makeAdverts() } }
    package var credentials: Credentials { didSet { adverts = makeAdverts() } }
    /// Nil when it is out of range.
    package var metres: Double?
    package var interval = Scheme.advertisingInterval
    /// For the next links, in turn. The last holds from then on.
    package var conduct = [Conduct.answers]
    /// Served in place of its ID.
    package var rawID: [UInt8]?
    package private(set) var tokens: TokenSource?
    /// Its user is adding a friend face to face.
    package var meeting: Meeting? { didSet { adverts = makeAdverts() } }
    package let key: NodeKey
    package private(set) var linkCount = 0
    /// Who introduced themselves over a link.
    package private(set) var introductions: [Claim] = []

    /// The connectable one comes first.
    private(set) lazy var adverts = makeAdverts()
    var beacon: Advert?
    var relayedAdverts: () -> [Advert] = { [] }
    var nextAdvert: Seconds = 0
    /// It stops its connectable advert while another device is connected to it.
    var hiddenUntil: Seconds = 0
    var dials = false { didSet { adverts = makeAdverts() } }

    private let frameAddress: Address
    private var answerer = Answerer()

    package init(_ kind: Kind, metres: Double?, name: String? = nil, using random: inout SeededRandom) {
        (self.kind, self.metres) = (kind, metres)
        let isPublic = [.node, .oldNode, .stranger].contains(kind)
        address = isPublic ? Address(number: random.next(), isRandom: false) : .makePrivate(using: &random)
        frameAddress = .makePrivate(using: &random)
        let seed = (0..<32).map { _ in UInt8.random(in: 0 ... .max, using: &random) }
        key = NodeKey(seed: seed) ?? NodeKey()
        credentials = Credentials(key: key, name: name)
    }

    package var id: String { credentials.id.text }

    package var invitation: Invitation { Invitation(of: key, name: credentials.name) }

    @discardableResult
    package func befriend(_ invitations: [Invitation]) -> [Friendship] {
        let friendships = invitations.compactMap { Friendship(of: key, with: $0) }
        tokens = TokenSource(key: key, friendships: friendships)
        return friendships
    }

    var isNode: Bool { kind == .node || kind == .oldNode }
    var hasService: Bool { ![.stranger, .lookalike, .privateNode, .beacon, .laptop].contains(kind) }

    package var tag: Tag? {
        let flags: Tag.Flags = [
            credentials.canProve ? .provesID : [], dials ? .dials : [], kind == .node ? .sendsFrame : [],
            meeting == nil ? [] : .meets,
        ]
        return isNode ? Tag(id: credentials.id, name: credentials.name, flags: flags) : nil
    }

    /// What a dialler learns.
    var claim: Claim {
        isNode
            ? Claim(id: credentials.id, name: credentials.name, isVerified: credentials.canProve)
            : Claim(id: credentials.id)
    }

    var characteristics: [UUID128] {
        let handshake = [Scheme.challengeCharacteristic, Scheme.proofCharacteristic, Scheme.meetingCharacteristic]
        return hasService ? [Scheme.idCharacteristic] + (isNode ? handshake : []) : []
    }

    func acceptLink() -> Conduct {
        linkCount += 1
        let next = conduct.count > 1 ? conduct.removeFirst() : conduct.first ?? .answers
        return next == .answers && !hasService ? .lacksService : next
    }

    func read(_ characteristic: UUID128, by central: Address) -> [UInt8]? {
        switch characteristic {
        case Scheme.challengeCharacteristic: answerer.challenge(for: central)
        case Scheme.proofCharacteristic: answerer.statement(for: central)
        case Scheme.meetingCharacteristic: meeting?.answer()?.value
        default: rawID ?? Array(id.utf8)
        }
    }

    func write(_ value: [UInt8], to characteristic: UUID128, by central: Address) -> Bool {
        guard characteristic != Scheme.meetingCharacteristic else { return meeting?.accept(card: value) ?? false }
        do {
            if let claim = try answerer.accept(value, from: central, as: credentials, at: address) {
                introductions.append(claim)
            }
            return true
        } catch {
            return false
        }
    }

    private func makeAdverts() -> [Advert] {
        var advert = Advert(address: address, rssi: 0)
        switch kind {
        case .privateNode, .beacon: return []
        case .laptop: break
        case .phone: advert.services = [Scheme.service]
        case .backgroundPhone, .lookalike: advert.manufacturerData = [OverflowArea.company: OverflowArea.payload]
        case .stranger: advert.manufacturerData = [OverflowArea.company: [0x10, 0x05] + address.wireBytes.prefix(5)]
        case .node, .oldNode:
            advert.services = [Scheme.service]
            advert.manufacturerData[Scheme.company] = tag?.payload
        }
        guard kind == .node, let frame = IdentityFrame(id: credentials.id) else { return [advert] }
        return [advert, Advert(address: frameAddress, rssi: 0, manufacturerData: [Scheme.company: frame.payload])]
    }
}

extension Address {
    static func makePrivate(using random: inout SeededRandom) -> Address {
        Address(number: random.next() >> 18 | 1 << 46, isRandom: true)
    }
}
