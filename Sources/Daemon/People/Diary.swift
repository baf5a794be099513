import Linux
import Nigh
import Presence

/// Keeps the history and its file in step.
final class Diary {
    private(set) var history: History
    private let path: String
    /// Nil when the file must be written afresh before anything is appended to it.
    private var appendedLines: Int?

    init(storage: Storage) throws {
        path = storage.path(of: History.fileName)
        history = try storage.load(History.fileName, by: History.init) ?? History()
    }

    func note(_ peers: [Peer]) throws(SystemError) {
        let now = Clocks.wall
        let lines = peers.compactMap { history.note($0, heardAt: now - $0.age) }
        guard !lines.isEmpty else { return }
        guard let count = appendedLines.take(), count < Limits.encounters / 4 else { return try rewrite() }
        try Files.append(lines.joined(), to: path)
        appendedLines = count + lines.count
    }

    func erase(where isErased: (Encounter) -> Bool) throws(SystemError) {
        // An earlier erasure may not have reached the disk.
        let wasInStep = appendedLines != nil || (try? Files.permissions(of: path)) == nil
        if history.remove(where: isErased) || !wasInStep { try rewrite() }
    }

    private func rewrite() throws(SystemError) {
        appendedLines = nil
        try Files.replace(path, with: history.text)
        appendedLines = 0
    }
}
