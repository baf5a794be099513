import Glibc

/// A non-blocking socket that keeps message boundaries. It closes when released.
public final class PacketSocket {
    public let descriptor: Int32

    init(family: Int32, protocol number: Int32 = 0, isRaw: Bool = false) throws(SystemError) {
        let type = Int32((isRaw ? SOCK_RAW : SOCK_SEQPACKET).rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
        descriptor = try check(socket(family, type, number), "open a socket")
    }

    private init(accepted: Int32) {
        descriptor = accepted
        _ = fcntl(accepted, F_SETFL, O_NONBLOCK)
        _ = fcntl(accepted, F_SETFD, FD_CLOEXEC)
    }

    deinit { close(descriptor) }

    public static func connect(toPath path: String) throws(SystemError) -> PacketSocket {
        let socket = try PacketSocket(family: AF_UNIX)
        try socket.connect(to: unixAddress(path))
        return socket
    }

    public static func listen(atPath path: String) throws(SystemError) -> PacketSocket {
        let socket = try PacketSocket(family: AF_UNIX)
        unlink(path)
        try socket.bind(to: unixAddress(path))
        try check(Glibc.listen(socket.descriptor, 16), "listen at \(path)")
        return socket
    }

    public func accept() throws(SystemError) -> PacketSocket {
        PacketSocket(accepted: try check(Glibc.accept(descriptor, nil, nil), "accept a connection"))
    }

    public var hasHungUp: Bool {
        var request = pollfd(fd: descriptor, events: 0, revents: 0)
        return poll(&request, 1, 0) > 0
    }

    public func send(_ packet: [UInt8]) throws(SystemError) {
        try check(Glibc.send(descriptor, packet, packet.count, Int32(MSG_NOSIGNAL)), "send")
    }

    /// The next packet, or nil if none is waiting. The end of the connection is an error.
    public func receive() throws(SystemError) -> [UInt8]? {
        var packet = [UInt8](repeating: 0, count: 1024)
        let count = recv(descriptor, &packet, packet.count, 0)
        if count < 0 && errno == EAGAIN { return nil }
        guard try check(count, "receive") > 0 else { throw SystemError("receive", code: ECONNRESET) }
        return Array(packet[..<count])
    }

    func bind(to address: [UInt8]) throws(SystemError) {
        try check(Self.call(Glibc.bind, descriptor, address), "bind a socket")
    }

    func connect(to address: [UInt8]) throws(SystemError) {
        guard Self.call(Glibc.connect, descriptor, address) == 0 || errno == EINPROGRESS else {
            throw SystemError("connect")
        }
    }

    private static func call(
        _ function: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32, _ descriptor: Int32, _ address: [UInt8]
    ) -> Int32 {
        address.withUnsafeBytes {
            function(descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
        }
    }

    private static func unixAddress(_ path: String) -> [UInt8] {
        withUnsafeBytes(of: sa_family_t(AF_UNIX), Array.init) + path.utf8 + [0]
    }
}
