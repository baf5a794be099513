import Attendance
import Linux
import Nigh
import Presence

/// A roll as it is being taken: on the screen, and in its file after every change.
struct Register: RollTaker {
    private var roll: Roll
    private let length: Seconds?
    private let path: String
    private let isJSON: Bool
    private let start = (uptime: Clocks.uptime, wall: Clocks.wall)
    private var area = LiveArea(on: .error)
    private var told: [Int: Bool] = [:]
    private var (lastSave, trouble): (Seconds, String?) = (0, nil)

    init(roll: Roll, length: Seconds?, path: String, isJSON: Bool) {
        (self.roll, self.length, self.path, self.isJSON) = (roll, length, path, isJSON)
    }

    func wantsProof(of id: String) -> Bool { roll.wantsProof(of: id) }

    mutating func proved(_ id: String, name: String?) -> Receipt {
        guard let mark = roll.prove(id, at: Clocks.uptime - start.uptime) else {
            return Receipt(isTaken: false, text: "You are not on this roster.")
        }
        // The receipt must not promise what a crash could still lose.
        guard (try? save()) != nil else { return Receipt(isTaken: false, text: "The roll cannot be stored just now.") }
        return Receipt(isTaken: true, text: "You are marked \(mark).")
    }

    mutating func take(_ peers: [Peer], status: Status) throws -> Bool {
        roll.take(peers, isListening: status.state == .running, at: Clocks.uptime - start.uptime)
        var problem = status.trouble
        let news = roll.records.filter { told[$0.key] != $0.value.isProved }.sorted { $0.key < $1.key }
        if !news.isEmpty || trouble != nil || roll.elapsed - lastSave >= 15 {
            do { try save() } catch { problem = "\(error)" }
        }
        for (member, record) in news {
            told[member] = record.isProved
            try announce(member, record)
        }
        if exchange(&trouble, with: problem) != problem, let problem, !isLive { warn(problem.printable) }
        if isLive { try area.show(screen) }
        return roll.elapsed < length ?? .infinity
    }

    mutating func save() throws {
        guard path != "-" else { return }
        try Files.replace(path, with: roll.csv(start: start.wall))
        lastSave = roll.elapsed
    }

    /// Nobody listens to the rest of the class.
    mutating func cutShort() { roll.take([], isListening: false, at: max(length ?? 0, roll.elapsed)) }

    mutating func finish() throws {
        do { path == "-" ? try Output.standard.write(roll.csv(start: start.wall)) : try save() } catch {
            try Output.standard.write(roll.csv(start: start.wall))
            throw Failure(.failed, "\(error). The roll is printed above instead.")
        }
        warn(tally + (path == "-" ? "." : ". Written to \(path.printable)"))
        guard roll.isAbsenceSure else {
            throw Failure(
                .notListening,
                "Nigh could not listen for \(String(duration: roll.deafTime)) of the class, so nobody is marked absent."
            )
        }
    }

    private var isLive: Bool { Output.error.isTerminal && !isJSON }

    private var tally: String {
        let marks = roll.roster.members.indices.map(roll.mark)
        let counts = Roll.Mark.allCases.map { mark in (mark, marks.count { $0 == mark }) }.filter {
            $0 != .unknown || $1 > 0
        }
        return counts.map { "\($1) \($0)" }.joined(separator: ", ")
            + "; \(roll.records.values.count(where: \.isProved)) proved"
    }

    private func announce(_ member: Int, _ record: Roll.Record) throws {
        let (name, mark) = (roll.roster.members[member].name, roll.mark(of: member).rawValue)
        if isJSON {
            try say(json: [
                "name": .string(name), "id": .string(record.id), "status": .string(mark),
                "proved": .bool(record.isProved),
            ])
        } else if !isLive {
            warn(
                "\(Clocks.format(Clocks.wall, as: "%T")) \(record.isProved ? "proved " : mark.padded(to: 7)) \(name.printable)"
            )
        }
    }

    /// Where there is no room for all, those who are still to come go first.
    private var screen: [String] {
        let (width, size) = (26, Output.error.size)
        let (columns, rows) = (max(size.columns / (width + 1), 1), max(size.rows - 6, 1))
        let everyone = Array(roll.roster.members.indices)
        let order =
            everyone.count <= columns * rows
            ? everyone : everyone.filter { told[$0] == nil } + everyone.filter { told[$0] != nil }
        let cells = order.prefix(columns * rows).map { member in
            let name = String(roll.roster.members[member].name.printable.prefix(width - 2)).padded(to: width - 2)
            guard let record = roll.records[member] else { return Style.faint("· " + name) }
            return (roll.mark(of: member) == .late ? Style.yellow : .green)((record.isProved ? "✓ " : "○ ") + name)
        }
        let grid = stride(from: 0, to: cells.count, by: columns).map {
            cells.dropFirst($0).prefix(columns).joined(separator: " ")
        }
        let time =
            length.map { "\(String(duration: max($0 - roll.elapsed, 0))) left" }
            ?? "\(String(duration: roll.elapsed)) so far"
        let legend =
            trouble.map { Style.red($0.printable) }
            ?? Style.faint("✓ proved  ○ heard  · not seen  (yellow: late)  Ctrl-C ends and keeps it.")
        return [Style.bold(tally) + ". " + time, ""] + grid + ["", legend]
    }
}
