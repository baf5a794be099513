import Nigh
import Presence

/// A peer as the user named it: by ID, by label, by the start of a UUID, or by the name that it claims.
struct PeerReference {
    /// Fewer hex digits would too often match a passer-by.
    private static let shortestPrefix = 4

    let text: String

    init(_ text: String) { self.text = text }

    /// Nil if none matches. A surer kind of match hides the less sure, so nobody gains by claiming another's name.
    func find(among peers: some Collection<Peer>) throws(Failure) -> Peer? {
        let folded = text.lowercased()
        let kinds: [(Peer) -> Bool] = [
            { $0.id == text },
            { $0.label?.lowercased() == folded },
            { folded.count >= Self.shortestPrefix && $0.id.lowercased().hasPrefix(folded) && UUID128($0.id) != nil },
            { $0.claimedName?.lowercased() == folded },
        ]
        let matches = kinds.lazy.map { peers.filter($0) }.first { !$0.isEmpty } ?? []
        guard matches.count <= 1 else {
            let some = matches.map(\.id).sorted().prefix(5).joined(separator: ", ")
            throw Failure(.misused, "\"\(text)\" fits \(matches.count) peers. Use one of their IDs: \(some)")
        }
        return matches.first
    }

    /// The peer must be present.
    func resolve(through client: NighClient) async throws -> Peer {
        try await client.requireListening()
        guard let peer = try find(among: try await client.peers()) else {
            throw Failure(.failed, "No peer \"\(text)\" is near. To see who is, run: nighctl peers")
        }
        return peer
    }
}
