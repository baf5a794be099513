import Foundation
import Testing

/// `nighctl board`, and a client of it.
final class RunningBoard {
    struct Answer: Decodable {
        struct Person: Decodable {
            let name: String
            let office: String
            let here: Bool
        }

        struct Office: Decodable {
            let warnings: [String]
            let othersHere: Int
            let othersEarlier: Int
        }

        let sequence: Int
        let full: Bool
        let people: [Person]
        let offices: [Office]

        var lines: [String] { people.map { "\($0.name) \($0.here ? "is" : "was") in \($0.office)" }.sorted() }
    }

    let command: Command
    let url: String

    init(in world: World, port: UInt16 = 0, _ options: String...) async throws {
        command = try world.spawn(["board", "--json", "--listen", "\(port)"] + options)
        try await command.prints("}")
        url = try #require(command.json.first?["url"] as? String)
    }

    func fetch(_ path: String, _ options: String...) throws -> Command {
        try Command(["curl", "--silent", "--noproxy", "*"] + options + [url + path])
    }

    func answer(to request: Command) async throws -> Answer {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        return try decoder.decode(Answer.self, from: Data(try await request.finished().output.utf8))
    }

    var now: Answer { get async throws { try await answer(to: fetch("api/board")) } }

    func shows(_ lines: String..., at place: SourceLocation = #_sourceLocation) async throws {
        try await until("the board shows \(lines)", at: place) { try await now.lines == lines }
    }
}
