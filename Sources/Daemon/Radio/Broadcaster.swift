import BlueZ
import Identity
import Presence

/// What others see of this node while it is visible to everyone: the GATT service, the tagged advert and the frame.
final class Broadcaster {
    var onChange: () -> Void = {}
    var onIntroduction: (Address, Claim) -> Void = { _, _ in }

    var credentials: Credentials

    private let radio: Radio
    private let introducer: Introducer
    private let channels: Channels
    private let powerAtOneMetre: Int?
    private let advert: Advertisement
    private let frame: Advertisement
    private let inboundLinks: InboundLinks
    private lazy var service = GattService(Scheme.service, characteristics, at: "/org/nigh/gatt", of: radio.bluetoothd)
    private var answerer = Answerer()
    private var isVisible = false

    init(radio: Radio, credentials: Credentials, introducer: Introducer, channels: Channels, powerAtOneMetre: Int?) {
        (self.introducer, self.channels) = (introducer, channels)
        (self.radio, self.credentials, self.powerAtOneMetre) = (radio, credentials, powerAtOneMetre)
        advert = Advertisement(.connectable(service: Scheme.service), at: "/org/nigh/advert", of: radio.bluetoothd)
        frame = Advertisement(.broadcast, at: "/org/nigh/frame", of: radio.bluetoothd)
        frame.show(IdentityFrame(id: credentials.id, powerAtOneMetre: powerAtOneMetre)?.payload ?? [])
        inboundLinks = InboundLinks(radio: radio, advert: advert.registration)
        service.onUse = inboundLinks.noteUse
        inboundLinks.onEnd = channels.linkEnded
        channels.ring = { [unowned self] in service.ring(Scheme.channelCharacteristic) }
        for registration in registrations { registration.onChange = { [unowned self] in onChange() } }
    }

    /// Nil while we are off the air.
    var tag: Tag? { advert.registration.isActive ? Tag(payload: advert.payload) : nil }

    var failure: String? { (service.registration.failure ?? advert.registration.failure)?.description }

    func bluetoothdRestarted() {
        for registration in registrations { registration.forget() }
    }

    /// The service is there before the advert and stays until it is gone: iPhones that find the UUID with nothing
    /// to read stop scanning to retry, over and over.
    func update(isVisible: Bool, isDetecting: Bool) {
        self.isVisible = isVisible
        let adapter = isVisible ? radio.adapter : nil
        let advertiser = service.registration.isActive ? adapter : nil
        let canSendFrame = adapter?.sendsAdvertsSideBySide == true && !frame.payload.isEmpty
        if advertiser != nil {
            var flags: Tag.Flags = []
            if credentials.canProve { flags.insert(.provesID) }
            if isDetecting { flags.insert(.dials) }
            if canSendFrame && frame.registration.failure == nil { flags.insert(.sendsFrame) }
            if introducer.isSeeking { flags.insert(.meets) }
            advert.show(
                Tag(
                    id: credentials.id, name: credentials.name, flags: flags, powerAtOneMetre: powerAtOneMetre,
                    topic: channels.awaitedTopic
                ).payload)
        }
        if let adapter { advert.keepFlags(for: adapter) }
        advert.registration.keep(on: advertiser)
        let isAdvertUp = advert.registration.isActive || frame.registration.isActive
        frame.registration.keep(on: canSendFrame && isAdvertUp ? advertiser : nil)
        inboundLinks.carryingChannels = channels.inboundAddresses
        let isInUse = !advert.registration.isWithdrawn || !channels.inboundAddresses.isEmpty
        service.registration.keep(on: isVisible || isInUse && service.registration.isActive ? radio.adapter : nil)
        inboundLinks.review()
    }

    private var registrations: [Registration] { [service.registration, advert.registration, frame.registration] }

    private var characteristics: [GattService.Characteristic] {
        [
            .init(Scheme.idCharacteristic) { [unowned self] _ in isVisible ? Array(credentials.id.text.utf8) : nil },
            .init(
                Scheme.challengeCharacteristic, read: { [unowned self] in answerer.challenge(for: $0) },
                write: { [unowned self] in accept($1, from: $0) }),
            .init(Scheme.proofCharacteristic) { [unowned self] in isVisible ? answerer.statement(for: $0) : nil },
            introducer.characteristic, channels.characteristic,
        ]
    }

    private func accept(_ greeting: [UInt8], from address: Address) -> Bool {
        guard let ownAddress = radio.adapter?.address else { return false }
        do {
            if let claim = try answerer.accept(greeting, from: address, as: credentials, at: ownAddress) {
                channels.introduced(claim, at: address)
                onIntroduction(address, claim)
            }
            return true
        } catch {
            return false
        }
    }
}
