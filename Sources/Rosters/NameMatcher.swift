import GLib

/// Finds the people on a roster whom a claimed name could mean.
public struct NameMatcher {
    private let names: [[String]]
    private let mailboxes: [[String]]
    /// By the first two letters of each word, so that no search reads the whole roster.
    private var index: [Substring: [Int]] = [:]

    public init(_ roster: Roster) {
        names = roster.members.map { $0.name.foldedWords.sorted() }
        mailboxes = roster.members.map { String(($0.email ?? "").prefix { $0 != "@" }).foldedWords.sorted() }
        for member in names.indices {
            for start in Set((names[member] + mailboxes[member]).map { $0.prefix(2) }) {
                index[start, default: []].append(member)
            }
        }
    }

    /// Those with just these words for a name, in any order, letter case or accents.
    public func exactMatches(for claimed: String) -> [Int] {
        let words = claimed.foldedWords.sorted()
        return candidates(for: words).filter { names[$0] == words }
    }

    /// The exact matches or, failing those, all whose name or mailbox it could be short for.
    public func suggestions(for claimed: String) -> [Int] {
        let (exact, words) = (exactMatches(for: claimed), claimed.foldedWords.sorted())
        guard exact.isEmpty else { return exact }
        return candidates(for: words).filter { member in
            mailboxes[member] == words || words.allSatisfy { word in names[member].contains { $0.hasPrefix(word) } }
                || names[member].allSatisfy(words.contains)
        }
    }

    private func candidates(for words: [String]) -> [Int] { Set(words.flatMap { index[$0.prefix(2)] ?? [] }).sorted() }
}
