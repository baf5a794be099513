extension Syntax {
    /// Its part of a manual page, in roff.
    public var manual: String {
        func escaped(_ text: String) -> String {
            "\\&" + text.map { $0 == "-" ? "\\-" : $0 == "\\" ? "\\e" : String($0) }.joined()
        }
        return ".SS \(escaped(([command] + operands).joined(separator: " ")))\n\(escaped(summary)).\n"
            + options.filter { $0.name != "json" }.map { ".TP\n.B \(escaped($0.usage))\n\(escaped($0.summary)).\n" }
            .joined()
    }
}
