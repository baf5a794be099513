import JSON
import Nigh

/// What a teacher's laptop tells a student's, once that has proved its ID.
public struct Receipt: Codable, Equatable, Sendable {
    static let topic = "nigh checkin v1"

    /// The student need not stay visible.
    public let isTaken: Bool
    public let text: String

    public init(isTaken: Bool, text: String) { (self.isTaken, self.text) = (isTaken, text) }
}

extension NighClient {
    /// Is visible to everyone until a receipt says that it has been taken. `report` gets every receipt.
    public func checkIn(report: (Receipt, _ from: Channel) throws -> Void) async throws {
        let lease = try await lease()
        defer { withExtendedLifetime(lease) {} }
        try await lease.acceptChannels(on: Receipt.topic)
        let inbox = Inbox<Lease.News>()
        inbox.follow(lease.news) { $0 }
        var channels: [UInt32: Channel] = [:]
        while let news = try await inbox.next() {
            switch news {
            case .opened(let channel):
                channels[channel.number] = channel
                // An open channel keeps us off the air, so one that says nothing must not stay.
                inbox.put(.closed(channel.number), after: .seconds(10))
            case .closed(let number):
                channels[number] = nil
                lease.close(number)
            case .received(let message, let number):
                guard let receipt = Receipt(json: message), let sender = channels[number] else { continue }
                try report(receipt, sender)
                if receipt.isTaken { return }
            case .region, .beacons: break
            }
        }
    }
}
