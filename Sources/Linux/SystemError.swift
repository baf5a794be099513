import Glibc

/// A failed system call.
public struct SystemError: Error, Equatable, CustomStringConvertible {
    public let code: Int32
    public let action: String

    public init(_ action: String, code: Int32 = errno) {
        self.code = code
        self.action = action
    }

    public static func busy(_ action: String) -> SystemError { SystemError(action, code: EBUSY) }

    public var description: String { "cannot \(action): \(String(cString: strerror(code)))" }
    public var isMissingFile: Bool { code == ENOENT }
    public var isBusy: Bool { code == EBUSY }
    public var isDenied: Bool { code == EACCES || code == EPERM }
}

/// Turns the C convention of a negative result into an error.
@discardableResult
func check<Result: SignedInteger>(_ result: Result, _ action: @autoclosure () -> String) throws(SystemError) -> Result {
    let code = errno
    guard result >= 0 else { throw SystemError(action(), code: code) }
    return result
}
