import Nigh
import Presence

/// A peer as the user named it: by label, by ID, by the start of an ID, or by the name that it claims.
struct PeerReference {
    /// Fewer hex digits would too often match a passer-by.
    private static let shortestPrefix = 4

    let text: String

    init(_ text: String) { self.text = text }

    /// Nil if none matches. A surer kind of match hides the less sure, so nobody gains by claiming another's name.
    func find<Candidate: Named>(among candidates: [Candidate]) throws(Failure) -> Candidate? {
        let folded = text.lowercased()
        let kinds: [(Candidate) -> Bool] = [
            { $0.label?.lowercased() == folded },
            { $0.id == text },
            { folded.count >= Self.shortestPrefix && $0.id.lowercased().hasPrefix(folded) },
            { $0.claimedName?.lowercased() == folded },
        ]
        let matches = kinds.lazy.map { candidates.filter($0) }.first { !$0.isEmpty } ?? []
        guard matches.count <= 1 else {
            let some = matches.map(\.id).sorted().prefix(5).joined(separator: ", ")
            throw Failure(.misused, "\"\(text)\" fits \(matches.count) peers. Use one of their IDs: \(some)")
        }
        return matches.first
    }

    /// Those whom the user knows come first, near or not, so that a stranger cannot stand in for them.
    func findID(through client: NighClient) async throws -> String? {
        let (people, peers) = (try await client.people(), try await client.peers())
        if let whole = peers.first(where: { $0.id == text && UUID128($0.id) != nil }),
            !people.contains(where: { $0.label == text })
        {
            return whole.id
        }
        return try find(among: people)?.id ?? find(among: peers)?.id
    }

    /// A peer that is neither known nor near can still be named by its whole UUID.
    func identify(through client: NighClient) async throws -> String {
        guard let id = try await findID(through: client) ?? UUID128(text)?.text else { throw absence }
        return id
    }

    /// The peer must be present.
    func resolve(through client: NighClient) async throws -> Peer {
        try await client.requireListening()
        let id = try await findID(through: client)
        guard let peer = try await client.peers().first(where: { $0.id == id }) else { throw absence }
        return peer
    }

    private var absence: Failure {
        let hint =
            text.count < Self.shortestPrefix ? " The start of an ID needs \(Self.shortestPrefix) characters." : ""
        return Failure(.failed, "No peer \"\(text)\" is near.\(hint) To see who is, run: nighctl peers")
    }
}
