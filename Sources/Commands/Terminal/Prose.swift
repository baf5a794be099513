import Linux

/// Sentences for a person. Data, and whatever may be pasted elsewhere, goes through `say`.
func explain(_ text: String) throws { try say(text.flowed(on: .standard)) }

/// The same on standard error.
func warn(_ text: String) { Output.error.note(text.flowed(on: .error)) }

extension String {
    /// A terminal would break a long line in the middle of a word.
    func flowed(on output: Output) -> String {
        guard output.isTerminal else { return self }
        let width = output.size.columns
        return split(separator: "\n", omittingEmptySubsequences: false).flatMap { $0.lines(ofWidth: width) }
            .joined(separator: "\n")
    }
}

extension Substring {
    /// Later lines hang under a list's item or a table's last column. A word, or a command to run, is never broken.
    fileprivate func lines(ofWidth width: Int) -> [String] {
        guard unstyledCount > width else { return [String(self)] }
        let gap = prefix(width / 2).ranges(of: "  ").last?.upperBound
        let text = gap.map { self[$0...].trimmingPrefix(" ").trimmingPrefix("- ") } ?? self
        let lead = self[..<text.startIndex]
        let command = text.firstRange(of: "run: ").map { text[$0.upperBound...] }
        let words = text[..<(command?.startIndex ?? endIndex)].split(separator: " ") + [command].compactMap(\.self)
        var lines = [String(lead + (words.first ?? ""))]
        for word in words.dropFirst() {
            if lines[lines.count - 1].unstyledCount + 1 + word.unstyledCount <= width {
                lines[lines.count - 1] += " " + word
            } else {
                lines.append("".padded(to: lead.unstyledCount) + word)
            }
        }
        return lines
    }
}
