/// Forty bits that only one friend can tell from noise.
public typealias Token = UInt64

/// A non-connectable advert that carries five tokens and nothing else.
public struct TokenPage: Equatable, Sendable {
    public static let capacity = 5
    public static let tokenSize = 5

    public let tokens: [Token]

    private static let marker: UInt8 = 0x46

    /// In order of value, so that a token's place says nothing.
    init(_ tokens: [Token]) { self.tokens = tokens.sorted() }

    public init?(payload: [UInt8]) {
        guard payload.count == 1 + Self.capacity * Self.tokenSize, payload[0] == Self.marker else { return nil }
        tokens = stride(from: 1, to: payload.count, by: Self.tokenSize).map {
            Token(bigEndian: payload[$0..<$0 + Self.tokenSize])
        }
    }

    public var payload: [UInt8] {
        [Self.marker]
            + tokens.flatMap { $0.bigEndianBytes(Self.tokenSize) }
    }
}
