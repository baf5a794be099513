import Identity
import Linux
import Nigh
import Simulator
import Testing

extension World {
    var invitation: Invitation { get async throws { try #require(Invitation(text: await client.invitation())) } }

    /// A node that is visible to friends only, with each having added the other.
    @discardableResult
    func addFriend(_ label: String?, name: String? = nil, metres: Double? = 2) async throws -> Handle {
        let ours = try await invitation
        let friend = try await add(.privateNode, metres: metres) {
            $0.credentials = $0.credentials.named(name)
            $0.befriend([ours])
        }
        try await client.addFriends([NewFriend(invitation: radio { $0[friend].invitation.text }, label: label)])
        return friend
    }

    func startAgent(environment: [String: String] = [:]) throws -> Command {
        try Command([program("nighctl"), "agent"], environment: self.environment.merging(environment) { $1 })
    }
}
