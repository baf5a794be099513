import CGLib

extension String {
    /// Its words, with no case, accents or punctuation.
    public var foldedWords: [String] {
        guard let plain = g_str_to_ascii(self, "C") else { return [] }
        defer { g_free(plain) }
        // Scripts that have no Latin spelling come out as question marks.
        let spelled = String(cString: plain)
        return (spelled.contains("?") ? self : spelled).lowercased().split { !$0.isLetter && !$0.isNumber }.map(
            String.init)
    }
}
