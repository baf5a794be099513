import FoundationEssentials
import Linux

public struct BrokerError: Error, CustomStringConvertible {
    public let description: String
}

/// Where an MQTT broker is, and how to get in.
public struct Broker: Equatable, Sendable {
    public static let examples = "mqtts://HOST[:PORT], or mqtt://HOST[:PORT] for no TLS"

    public private(set) var user: String?

    let host: String
    let port: UInt16
    let usesTLS: Bool
    private(set) var password: String?
    private(set) var authorityFile: String?

    /// It may have a user name. It may not have a password, which others could read in the list of processes.
    public init?(url: String) {
        guard let parts = URLComponents(string: url), let scheme = parts.scheme?.lowercased(),
            ["mqtt", "mqtts"].contains(scheme), let host = parts.host?.lowercased().filter({ !"[]".contains($0) }),
            !host.isEmpty, host.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || ".-_:".contains($0)) }),
            let port = UInt16(exactly: parts.port ?? (scheme == "mqtts" ? 8883 : 1883)), port > 0,
            parts.password == nil, ["", "/"].contains(parts.path), parts.query == nil, parts.fragment == nil
        else { return nil }
        (self.host, self.port, usesTLS, user) = (host, port, scheme == "mqtts", parts.user)
    }

    /// Without the user name.
    public var url: String { (usesTLS ? "mqtts://" : "mqtt://") + Endpoint(host: host, port: port).text }

    public func signingIn(as name: String?, passwordFile: String?, authorityFile: String?) throws -> Broker {
        var broker = self
        (broker.user, broker.authorityFile) = (name ?? user, authorityFile)
        if let authorityFile {
            guard usesTLS, try Files.read(authorityFile).contains("BEGIN CERTIFICATE") else {
                throw BrokerError(
                    description: "\(authorityFile) must hold PEM certificates, and the broker be mqtts://.")
            }
        }
        guard let passwordFile else { return broker }
        guard broker.user != nil else { throw BrokerError(description: "A password needs a user name with it.") }
        guard usesTLS || Endpoint.isLoopback(host) else {
            throw BrokerError(
                description: "\(url) has no TLS, so the password would cross the network bare. Use mqtts://.")
        }
        broker.password = try Files.readSecret(passwordFile)
        return broker
    }
}
