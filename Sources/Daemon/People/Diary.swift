import Linux
import Nigh
import Presence

/// Keeps the history and its file in step.
final class Diary {
    private(set) var history: History
    private let storage: Storage
    /// Nil when the file must be written afresh before anything is appended to it.
    private var appendedLines: Int?

    init(storage: Storage) throws {
        self.storage = storage
        history = try storage.load(History.fileName, by: History.init) ?? History()
    }

    func note(_ peers: [Peer]) throws(NighError) {
        let now = Clocks.wall
        let lines = peers.compactMap { history.note($0, heardAt: now - $0.age) }
        guard !lines.isEmpty else { return }
        guard let count = appendedLines, count < Limits.encounters / 4,
            (try? Files.append(lines.joined(), to: storage.path(of: History.fileName))) != nil
        else { return try rewrite() }
        appendedLines = count + lines.count
    }

    func erase(where isErased: (Encounter) -> Bool) throws(NighError) {
        if history.remove(where: isErased) { try rewrite() }
    }

    private func rewrite() throws(NighError) {
        appendedLines = nil
        try storage.write(history.text, to: History.fileName)
        appendedLines = 0
    }
}
