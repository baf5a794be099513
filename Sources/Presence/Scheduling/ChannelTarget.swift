/// Whom a client wants a channel to.
public enum ChannelTarget: Equatable, Sendable {
    case peer(PeerID)
    /// Whoever is waiting for a channel on this topic.
    case anyone(topic: String)

    /// `claim` is what the sender of the tag is known to have said of itself.
    public func fits(_ tag: Tag, claiming claim: Claim?) -> Bool {
        switch self {
        case .peer(let id): tag.showsSameID(as: id.shortHash(name: nil)) && claim?.id ?? id == id
        case .anyone(let topic): tag.topicHash == Tag.hash(ofTopic: topic)
        }
    }
}
