import FoundationEssentials
import Linux

extension Encodable {
    /// Our own types always encode.
    public var json: [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.withoutEscapingSlashes]
        return (try? encoder.encode(self)).map(Array.init) ?? []
    }
}

extension Decodable {
    public init?(json: [UInt8]) {
        guard let value = try? JSONDecoder().decode(Self.self, from: Data(json)) else { return nil }
        self = value
    }
}

/// Something that a user's program keeps in a JSON file.
public protocol StoredJSON: Codable {
    static var currentVersion: Int { get }

    var version: Int { get }
}

public struct UnusableFile: Error, CustomStringConvertible {
    public let description: String
}

private struct Header: Decodable { let version: Int }

extension StoredJSON {
    /// Nil if it was never stored.
    public static func load(from path: String) throws -> Self? {
        guard let bytes = try Files.readIfPresent(path).map({ Array($0.utf8) }) else { return nil }
        if let stored = Self(json: bytes), stored.version == currentVersion { return stored }
        let version = Header(json: bytes)?.version ?? currentVersion
        let cause =
            version == currentVersion
            ? "is damaged" : "is in format \(version), and this nighctl reads only format \(currentVersion)"
        throw UnusableFile(description: "\(path) \(cause). It is left as it is: move it away to start afresh.")
    }

    public func store(at path: String) throws(SystemError) {
        try Files.makeDirectory(Files.directory(of: path))
        try Files.replace(path, with: String(decoding: json, as: UTF8.self))
    }
}
