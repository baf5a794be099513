/// Deals one set of tokens onto pages, round and round.
public struct PageTurner {
    /// The six pages of thirty friends then fit in one idle scan burst.
    public static let dwell: Seconds = 0.2

    private let tokens: [(friend: PeerID?, token: Token)]
    private var (presentCursor, absentCursor) = (0, 0)

    /// `padding` makes up whole pages, and at least one. It must look like tokens, and last as long as they do.
    public init(_ real: [(friend: PeerID?, token: Token)], padding: (Int) -> Token) {
        let pages = max((real.count + TokenPage.capacity - 1) / TokenPage.capacity, 1)
        let all = real + (real.count..<pages * TokenPage.capacity).map { (nil, padding($0)) }
        // Tokens are pseudo-random, so this is a shuffle, and a new one for each set.
        tokens = all.sorted { $0.token.byteSwapped < $1.token.byteSwapped }
    }

    public var hasOnePage: Bool { tokens.count == TokenPage.capacity }

    /// Friends who are present are on every page, so that they keep hearing us. One place is always left for the rest.
    public mutating func nextPage(isPresent: (PeerID) -> Bool) -> TokenPage {
        var (present, absent) = ([Token](), [Token]())
        for (friend, token) in tokens {
            if friend.map(isPresent) == true { present.append(token) } else { absent.append(token) }
        }
        let pinned = min(present.count, TokenPage.capacity - min(absent.count, 1))
        let others = min(TokenPage.capacity - pinned, absent.count)
        return TokenPage(
            Self.take(pinned, of: present, from: &presentCursor) + Self.take(others, of: absent, from: &absentCursor))
    }

    private static func take(_ count: Int, of tokens: [Token], from cursor: inout Int) -> [Token] {
        defer { cursor += count }
        return (cursor..<cursor + count).map { tokens[$0 % tokens.count] }
    }
}
