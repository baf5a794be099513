import Agent

extension Verb {
    static let agent = Verb("agent", "Announce friends and run hooks; nigh-agent.service runs this") { _ in
        var agent = try await Agent()
        try await agent.run()
    }
}
