import Glibc

/// A numeric IP address and a port.
public struct Endpoint: Sendable {
    public let host: String
    public let port: UInt16

    /// From `ADDRESS:PORT`, `[IPV6]:PORT`, or either part alone.
    public init?(_ text: String, standard: Endpoint) {
        let colon = text.lastIndex(of: ":").flatMap { text.hasSuffix("]") ? nil : $0 }
        let name = UInt16(text) == nil ? String(text[..<(colon ?? text.endIndex)]) : ""
        guard
            let port = UInt16(text)
                ?? (colon == nil ? standard.port : UInt16(text[(colon ?? text.startIndex)...].dropFirst()))
        else { return nil }
        let bare = name.hasPrefix("[") && name.hasSuffix("]") ? String(name.dropFirst().dropLast()) : name
        self.init(host: bare.isEmpty ? standard.host : bare == "localhost" ? "127.0.0.1" : bare, port: port)
        guard Self.addressBytes(host) != nil else { return nil }
    }

    public init(host: String, port: UInt16) { (self.host, self.port) = (host, port) }

    public var text: String { (host.contains(":") ? "[\(host)]" : host) + ":\(port)" }

    /// Whether it can only be this machine.
    public static func isLoopback(_ host: String) -> Bool {
        guard let bytes = addressBytes(host) else { return host.lowercased() == "localhost" }
        return bytes.count == 4 ? bytes[0] == 127 : bytes == repeatElement(0, count: 15) + [1]
    }

    /// Returns the descriptor, which is the caller's to close, and the port, in case 0 was asked for.
    public func listen() throws(SystemError) -> (descriptor: Int32, port: UInt16) {
        let (bytes, action) = (Self.addressBytes(host) ?? [], "listen on \(text)")
        let family = bytes.count == 4 ? AF_INET : AF_INET6
        var address = withUnsafeBytes(of: (sa_family_t(family), port.bigEndian), Array.init)
        address += family == AF_INET ? bytes + repeatElement(0, count: 8) : [0, 0, 0, 0] + bytes + [0, 0, 0, 0]
        let type = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
        let descriptor = try check(socket(family, type, 0), action)
        var (isOn, length) = (Int32(1), socklen_t(address.count))
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &isOn, socklen_t(MemoryLayout<Int32>.size))
        let isListening = address.withUnsafeMutableBytes {
            let raw = $0.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            return bind(descriptor, raw, length) == 0 && Glibc.listen(descriptor, SOMAXCONN) == 0
                && getsockname(descriptor, raw, &length) == 0
        }
        guard isListening else {
            let failure = SystemError(action)
            close(descriptor)
            throw failure
        }
        return (descriptor, UInt16(address[2]) << 8 | UInt16(address[3]))
    }

    private static func addressBytes(_ host: String) -> [UInt8]? {
        var bytes = [UInt8](repeating: 0, count: host.contains(":") ? 16 : 4)
        return inet_pton(bytes.count == 4 ? AF_INET : AF_INET6, host, &bytes) == 1 ? bytes : nil
    }
}
