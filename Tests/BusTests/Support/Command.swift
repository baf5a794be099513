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

    /// Of the whole lines of JSON so far, this key of those that tell of this event.
    func values(_ key: String, of event: String) -> [String] {
        output.split(separator: "\n", omittingEmptySubsequences: false).dropLast().compactMap { line in
            let object = try? JSONSerialization.jsonObject(with: Data(line.utf8)) as? [String: Any]
            return object?["event"] as? String == event ? object?[key].map { "\($0)" } : nil
        }
    }

    func tells(of event: String, times: Int = 1, at place: SourceLocation = #_sourceLocation) async throws {
        try await until("it tells of \(event)", at: place) {
            status != nil || values("event", of: event).count >= times
        }
        try #require(values("event", of: event).count >= times, "\(output)\(errors)", sourceLocation: place)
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

    /// It is about noon in this zone, so that no test meets a midnight.
    static let zone = {
        let hoursBehind = Int(Clocks.wall / 3600) % 24 - 12
        return "Etc/GMT\(hoursBehind < 0 ? "" : "+")\(hoursBehind)"
    }()

    var environment: [String: String] {
        [
            "NIGH_BUS": bus.address, "DBUS_SESSION_BUS_ADDRESS": bus.address, "XDG_CONFIG_HOME": path("config"),
            "XDG_STATE_HOME": path("user"), "TZ": Self.zone,
        ]
    }

    func spawn(_ words: [String], input: String = "/dev/null") throws -> Command {
        try Command([program("nighctl")] + words, environment: environment, input: input)
    }

    /// With a pipe to type into.
    func converse(_ words: String...) throws -> (command: Command, input: Fifo) {
        let input = try Fifo(at: path("input-\(UInt32.random(in: 0 ... .max))"))
        return (try spawn(words, input: input.path), input)
    }

    @discardableResult
    func write(_ text: String, to name: String) throws -> String {
        try Files.makeDirectory(Files.directory(of: path(name)))
        try Files.replace(path(name), with: text)
        return path(name)
    }

    var id: String { get async throws { try await client.status().id } }
}
