import Foundation
import Linux
import Nigh
import Testing

/// A program run as a user would run it.
final class Command {
    let process: Child
    private let folder: TemporaryFolder

    init(_ words: [String], environment: [String: String] = [:], input: String = "/dev/null") throws {
        folder = try TemporaryFolder()
        process = try Child(
            words, environment: environment, input: input, output: folder.path + "/out", errors: folder.path + "/errors"
        )
    }

    var output: String { (try? Files.read(folder.path + "/out")) ?? "" }
    var errors: String { (try? Files.read(folder.path + "/errors")) ?? "" }
    var status: Int32? { process.exitStatus }

    /// An object for each line, or for each item of an array.
    var json: [[String: Any]] {
        get throws {
            try output.split(separator: "\n").flatMap { line in
                let value = try JSONSerialization.jsonObject(with: Data(line.utf8))
                return try value as? [[String: Any]] ?? [#require(value as? [String: Any])]
            }
        }
    }

    @discardableResult
    func finished(at place: SourceLocation = #_sourceLocation) async throws -> Command {
        try await until("the command ends", at: place) { status != nil }
        return self
    }

    func prints(_ text: String, at place: SourceLocation = #_sourceLocation) async throws {
        try await until("it prints \(text)", at: place) { status != nil || output.contains(text) }
        try #require(output.contains(text), "\(errors)", sourceLocation: place)
    }
}

extension World {
    func spawn(_ words: String...) throws -> Command { try spawn(words) }

    @discardableResult
    func nighctl(_ words: String...) async throws -> Command { try await spawn(words).finished() }

    func busctl(_ member: String, _ arguments: String...) async throws -> Command {
        let call = [
            "busctl", "--address=" + bus.address, "call", "--", BusAPI.name, BusAPI.path.description, BusAPI.interface,
        ]
        return try await Command(call + [member] + arguments).finished()
    }

    func spawn(_ words: [String]) throws -> Command {
        try Command([program("nighctl")] + words, environment: ["NIGH_BUS": bus.address])
    }
}
