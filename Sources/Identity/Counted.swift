import Presence

extension String {
    /// After a length byte.
    var counted: [UInt8] { [UInt8(clamping: utf8.count)] + utf8 }
}

extension ArraySlice<UInt8> {
    mutating func pop(_ length: Int) -> [UInt8]? {
        guard length <= count else { return nil }
        defer { removeFirst(length) }
        return Array(prefix(length))
    }

    /// Takes a length byte and that many bytes.
    mutating func popCounted() -> [UInt8]? { popFirst().flatMap { pop(Int($0)) } }

    mutating func popText() -> String? { popCounted().flatMap { String(fromAir: $0) } }
}
