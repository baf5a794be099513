import DBus
import Linux

public struct NighError: Error, Equatable, CustomStringConvertible {
    public enum Kind: String, Sendable {
        case notAuthorized = "NotAuthorized"
        case invalidArgument = "InvalidArgument"
        case limitExceeded = "LimitExceeded"
        /// The administrator's `MaxVisibility` forbids it.
        case aboveMaxVisibility = "AboveMaxVisibility"
        /// The change is in force, but is not on the disk yet.
        case notStored = "NotStored"
        /// The daemon is stopped or blind.
        case notListening = "NotListening"
        case timedOut = "TimedOut"
        /// The peer proved its ID, but no program there waits on that topic.
        case refused = "Refused"
        /// The link to the peer failed, or the channel is closed.
        case unreachable = "Unreachable"
        /// The bus or the daemon cannot be reached. Only the client gives this.
        case unavailable = "Unavailable"
    }

    public let kind: Kind
    /// Names the cause and the next step.
    public let description: String

    static let busLost = NighError(.unavailable, "The connection to the bus was lost.")
    private static let prefix = "org.nigh.Nigh1.Error."

    package init(_ kind: Kind, _ description: String) {
        self.kind = kind
        self.description = description
    }

    init(_ error: BusError) {
        if error.name.hasPrefix(Self.prefix), let kind = Kind(rawValue: String(error.kind)) {
            self.init(kind, error.message)
        } else if error.kind == "AccessDenied" {
            self.init(.notAuthorized, "The bus does not let this account talk to nighd.")
        } else if error.kind == "ServiceUnknown" || error.kind == "NameHasNoOwner" {
            self.init(
                .unavailable,
                "nighd is not installed, or not running. To try Nigh from its source folder, run: make run")
        } else {
            let step =
                ThisProcess.environment("NIGH_BUS") == nil
                ? "See: systemctl status nighd" : "Check NIGH_BUS, or unset it."
            self.init(.unavailable, "Cannot reach nighd (\(error)). \(step)")
        }
    }

    package var onBus: BusError { BusError(name: Self.prefix + kind.rawValue, message: description) }
}
