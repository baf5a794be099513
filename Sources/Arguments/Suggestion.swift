/// A sentence, with a space before it, that names the one candidate which `word` may be a slip for; or nothing.
public func suggestion(for word: String, among candidates: [String]) -> String {
    // Letters taken out and put in: a wrong or swapped letter counts as two.
    let close = Dictionary(grouping: Set(candidates)) { $0.difference(from: word.lowercased()).count }
        .filter { $0.key <= 2 }.min { $0.key < $1.key }?.value
    guard let close, close.count == 1 else { return "" }
    return " Did you mean \(close[0])?"
}
