import JSON
import Linux
import Nigh

/// Whoever takes a roll: it is told who is near and who has proved an ID, and says when it is done.
public protocol RollTaker {
    /// Whether this peer should be asked for a proof.
    func wantsProof(of id: String) -> Bool

    /// `name` is what the peer calls itself, if it waited for a receipt.
    mutating func proved(_ id: String, name: String?) -> Receipt

    /// Each second. Returns whether to go on.
    mutating func take(_ peers: [Peer], status: Status) throws -> Bool
}

/// Listens, has peers prove their IDs afresh, and gives a receipt to each that is checking in.
public struct RollCall {
    private enum Item: Sendable {
        case tick
        case end
        case dialled(id: String?, Result<Channel, NighError>)
    }

    /// The bus lets us wait for 128 replies.
    private static let callLimit = 64
    /// With more than one call waiting, a whole room is dialled from one scan.
    private static let openCalls = 3

    private let client: NighClient
    private let lease: Lease
    private let inbox = Inbox<Item>()
    private var calling: Set<String> = []

    /// It needs nothing switched on, and leaves nothing on.
    public init(through client: NighClient) async throws {
        (self.client, lease) = (client, try await client.lease())
        try await lease.holdDetecting()
        // Whatever forbids links must show now, and not as a class that is absent.
        do { _ = try await lease.openChannel(to: "-", topic: Receipt.topic, timeout: .zero) } catch let error
            as NighError where error.kind == .timedOut
        {}
        try await lease.want([.fast, .read])
    }

    /// Ends `run`, from any thread.
    public var end: @Sendable () -> Void { { [put = inbox.put] in put(.end) } }

    public mutating func run(_ taker: inout some RollTaker) async throws {
        inbox.follow(lease.news) { _ in nil }
        inbox.put(.tick)
        inbox.tick(every: .seconds(1), with: .tick)
        for _ in 0..<Self.openCalls { call(nil) }
        while let item = try await inbox.next() {
            switch item {
            case .end: return
            case .tick:
                let (peers, status) = await look()
                guard try taker.take(peers, status: status) else { return try await lease.flush() }
                for peer in peers
                where calling.count < Self.callLimit && !calling.contains(peer.id) && taker.wantsProof(of: peer.id) {
                    calling.insert(peer.id)
                    call(peer.id)
                }
            case .dialled(let id, let result):
                if let id { calling.remove(id) } else { call(nil) }
                conclude(result, from: id, for: &taker)
            }
        }
    }

    /// A daemon that is restarting is blind, and no reason to end a class.
    private func look() async -> ([Peer], Status) {
        do { return (try await client.peers(), try await client.status()) } catch {
            var blind = Status()
            blind.reason = "\(error)"
            return ([], blind)
        }
    }

    private func call(_ id: String?) {
        inbox.run { [lease] in .dialled(id: id, try await lease.tryChannel(to: id, topic: Receipt.topic)) }
    }

    private func conclude(_ result: Result<Channel, NighError>, from id: String?, for taker: inout some RollTaker) {
        switch result {
        case .success(let channel):
            let unproved = Receipt(isTaken: false, text: "This machine could not prove its ID. Run: nighctl doctor")
            lease.post(
                (channel.isVerified ? taker.proved(channel.peerID, name: channel.claimedName) : unproved).json,
                on: channel.number)
            lease.close(channel.number)
        case .failure(let error): if let id, error.kind == .refused { _ = taker.proved(id, name: nil) }
        }
    }
}
