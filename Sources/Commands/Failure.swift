import Arguments
import Nigh

/// Why a command ends badly, and the exit status that tells a script so.
struct Failure: Error {
    enum Status: Int32 {
        case failed = 1
        case misused, timedOut, notListening, notAllowed
    }

    let status: Status
    let message: String

    init(_ status: Status = .failed, _ message: String) { (self.status, self.message) = (status, message) }

    init(_ error: any Error) {
        switch error {
        case let failure as Failure: self = failure
        case let error as UsageError: self.init(.misused, error.description)
        case let error as NighError:
            let statuses: [NighError.Kind: Status] = [
                .notAuthorized: .notAllowed, .aboveMaxVisibility: .notAllowed, .timedOut: .timedOut,
                .notListening: .notListening,
            ]
            self.init(statuses[error.kind] ?? .failed, error.description)
        default: self.init(.failed, "\(error)")
        }
    }
}
