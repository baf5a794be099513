import BlueZ
import Nigh
import Presence
import Systemd

/// Clients' channels to peers: who waits for one, who has asked for one, and those that are open.
final class Channels {
    enum News {
        case opened(Channel)
        case received([UInt8], on: UInt32)
        case closed(UInt32)
    }

    typealias Completion = (Result<Channel, NighError>) -> Void

    private struct Request {
        let client: String
        let target: ChannelTarget
        let topic: String
        let timeout: Timer
        let done: Completion
    }

    /// What the radio should do has changed.
    var onChange: () -> Void = {}
    /// Returns false if the client cannot take it.
    var onNews: (News, _ client: String) -> Bool = { _, _ in false }
    var ring: () -> Void = {}

    private static let requestLimit = 256

    private let loop: EventLoop
    private var listeners: [(client: String, topic: String)] = []
    private var requests: [Request] = []
    private var ends: [UInt32: ChannelEnd] = [:]
    /// What each device that is connected to us has said of itself.
    private var introductions: [Address: Claim] = [:]
    /// Not from 1, so that a number from an earlier run names nothing.
    private var lastNumber = UInt32.random(in: 0..<1 << 31)

    init(on loop: EventLoop) { self.loop = loop }

    var clients: [String] { listeners.map(\.client) + requests.map(\.client) + ends.values.map(\.client) }

    /// That of the latest client which has no channel yet. A tag has room for one.
    var awaitedTopic: String? {
        listeners.last { listener in !inbound.contains { $0.client == listener.client } }?.topic
    }

    var inboundAddresses: [Address] { inbound.map(\.address) }

    var targets: [ChannelTarget] { ends.count - inbound.count < Limits.channels ? requests.map(\.target) : [] }

    private var inbound: [InboundEnd] { ends.values.compactMap { $0 as? InboundEnd } }

    // MARK: Clients

    func accept(topic: String?, for client: String) {
        listeners = listeners.filter { $0.client != client } + (topic.map { [(client, $0)] } ?? [])
        onChange()
    }

    func open(to target: ChannelTarget, topic: String, for client: String, timeout: Seconds, done: @escaping Completion)
        throws(NighError)
    {
        guard requests.count < Self.requestLimit else {
            throw NighError(.limitExceeded, "\(Self.requestLimit) calls are waiting for channels already.")
        }
        let timer = Timer(on: loop)
        timer.schedule(after: timeout) { [unowned self, unowned timer] in
            requests.removeAll { $0.timeout === timer }
            done(.failure(NighError(.timedOut, "No such peer could be reached in time.")))
            onChange()
        }
        requests.append(Request(client: client, target: target, topic: topic, timeout: timer, done: done))
        onChange()
    }

    func end(numbered number: UInt32, of client: String) throws(NighError) -> ChannelEnd {
        guard let end = ends[number], end.client == client, !end.isClosing else { throw ChannelEnd.gone }
        return end
    }

    func forget(_ client: String) {
        listeners.removeAll { $0.client == client }
        let abandoned = requests.filter { $0.client == client }
        requests.removeAll { $0.client == client }
        for request in abandoned { request.done(.failure(ChannelEnd.gone)) }
        for end in ends.values where end.client == client { end.close() }
    }

    // MARK: The radio

    /// Takes over a link that was dialled for one of the `targets`.
    func adopt(_ link: SocketLink, tagged tag: Tag, claiming claim: Claim) {
        guard let index = requests.firstIndex(where: { $0.target.fits(tag, claiming: claim) }) else { return }
        let request = requests.remove(at: index)
        let end = OutboundEnd(for: request.client, over: link, on: loop)
        var done = Optional(request.done)
        let number = add(end) { done.take()?(.failure(NighError(.unreachable, "The link to the peer was lost."))) }
        end.open(topic: request.topic) { [unowned end] isAccepted in
            guard !isAccepted else { return done.take()?(.success(Channel(number: number, claim: claim))) ?? () }
            let refusal =
                claim.isVerified
                ? NighError(.refused, "The peer proved its ID, but no program there waits on that topic.")
                : NighError(.unreachable, "The peer neither proved its ID nor waits on that topic.")
            done.take()?(.failure(refusal))
            end.end()
        }
        onChange()
    }

    var characteristic: GattService.Characteristic {
        .init(
            Scheme.channelCharacteristic, notifies: true,
            read: { [unowned self] address in inbound.first { $0.address == address }?.read() ?? [] },
            write: { [unowned self] in take($1, from: $0) })
    }

    func introduced(_ claim: Claim, at address: Address) {
        // Far more than a controller has links, so the ends of some were missed.
        if introductions.count >= Self.requestLimit { introductions = [:] }
        introductions[address] = claim
    }

    func linkEnded(to address: Address) {
        introductions[address] = nil
        for end in inbound where end.address == address { end.end() }
    }

    func radioLost() {
        introductions = [:]
        for end in ends.values { end.end() }
    }

    private func take(_ frame: [UInt8], from address: Address) -> Bool {
        let existing = inbound.first { $0.address == address }
        guard let opening = ChannelPipe.Opening(frame: frame) else { return existing?.receive(frame) != nil }
        existing?.end()
        guard let claim = introductions.removeValue(forKey: address), inbound.count < Limits.channels,
            let client = listeners.first(where: { $0.topic == opening.topic })?.client
        else { return false }
        let end = InboundEnd(for: client, from: address, frameSize: opening.frameSize, on: loop, ring: ring)
        if !onNews(.opened(Channel(number: add(end), claim: claim)), client) { end.close() }
        onChange()
        return true
    }

    private func add(_ end: ChannelEnd, atItsEnd finish: @escaping () -> Void = {}) -> UInt32 {
        lastNumber &+= 1
        let (number, client) = (lastNumber, end.client)
        ends[number] = end
        end.onMessage = { [unowned self] in onNews(.received($0, on: number), client) }
        end.onEnd = { [unowned self] in
            ends[number] = nil
            finish()
            _ = onNews(.closed(number), client)
            onChange()
        }
        return number
    }
}
