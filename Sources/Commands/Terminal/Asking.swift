import Linux

/// Nil at the end of the input. The question goes to standard error, so that the output can be piped.
func ask(_ question: String) throws -> String? {
    try Output.error.write(question + " ")
    return readLine()
}

func confirms(_ question: String) throws -> Bool? {
    try ask(question + " [y/N]").map { ["y", "yes"].contains($0.lowercased().filter { !$0.isWhitespace }) }
}
