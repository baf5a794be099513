import Glibc
import Linux
import Testing

func freePort() throws -> UInt16 {
    let (descriptor, port) = try Endpoint(host: "127.0.0.1", port: 0).listen()
    close(descriptor)
    return port
}

/// A real broker on loopback, which keeps nothing across a restart.
final class Mosquitto {
    let url: String
    let folder: TemporaryFolder

    private var process: Command?
    private let port: UInt16
    private let isSecure: Bool

    /// A secure one has TLS, and lets in only the user `staff` with the password in `passwordFile`.
    init(isSecure: Bool) async throws {
        (folder, port, self.isSecure) = (try TemporaryFolder(), try freePort(), isSecure)
        url = "\(isSecure ? "mqtts://localhost" : "mqtt://127.0.0.1"):\(port)"
        let security = "certfile \(certificate)\nkeyfile \(folder.path)/key\npassword_file \(folder.path)/users"
        try Files.replace(
            folder.path + "/conf",
            with: "user root\nlistener \(port) 127.0.0.1\n\(isSecure ? security : "allow_anonymous true")\n")
        guard isSecure else { return }
        try Files.replace(passwordFile, with: "pass word\r\n")
        try await Command(["mosquitto_passwd", "-b", "-c", folder.path + "/users", "staff", "pass word"]).finished()
        try await Command(
            [
                "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                "/CN=localhost",
            ]
                + ["-keyout", folder.path + "/key", "-out", certificate]
        ).finished()
    }

    var certificate: String { folder.path + "/certificate" }
    var passwordFile: String { folder.path + "/password" }
    var signIn: [String] { ["--user", "staff", "--password-file", passwordFile, "--ca-file", certificate] }

    func start() async throws {
        process = try Command(["/usr/sbin/mosquitto", "-c", folder.path + "/conf"])
        try await until("the broker runs") { process?.errors.contains(" running") == true }
    }

    func kill() async throws {
        process?.process.send(.kill)
        try await process?.finished()
    }

    /// Runs mosquitto_sub or mosquitto_pub, as someone else on the broker.
    func client(_ program: String, _ words: String...) async throws -> Command {
        let login = isSecure ? ["-u", "staff", "-P", "pass word", "--cafile", certificate] : []
        return try await Command([program, "-V", "5", "-h", "localhost", "-p", "\(port)"] + login + words).finished()
    }
}
