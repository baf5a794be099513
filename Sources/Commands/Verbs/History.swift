import Arguments
import DBus
import Linux
import Nigh
import Presence

extension Verb {
    static let history = Verb(
        "history", "List encounters with friends and labelled peers", operands: ["[PEER]"],
        options: [
            Option("since", value: "WHEN", "today, yesterday, a date such as 2027-01-31, or a time ago such as 3d"),
            Option("clear", "Erase them"),
        ]
    ) { arguments in
        let since = try arguments.value(
            "since", "today, yesterday, YYYY-MM-DD [HH:MM], or a time ago such as 3d", moment)
        guard since == nil || !arguments.has("clear") else {
            throw UsageError("--clear erases them all, so it takes no --since.")
        }
        let client = try await NighClient()
        var id: String?
        if let reference = arguments.operands.first.map(PeerReference.init) {
            guard let person = try reference.find(among: try await client.people()) else {
                throw Failure(
                    .failed,
                    "History is kept only of friends and labelled peers, and \(reference.text.quoted) is neither.")
            }
            id = person.id
        }
        guard !arguments.has("clear") else {
            try await client.clearHistory(of: id)
            return try arguments.wantsJSON
                ? say(json: [Properties]())
                : say(id == nil ? "Erased every encounter." : "Erased the encounters with that peer.")
        }
        let encounters = try await client.history(of: id, since: since ?? 0)
        guard !arguments.wantsJSON else { return try say(json: encounters.map(\.fields)) }
        let heading = Style.bold("WHEN              FOR           NEAREST              WHO")
        try say(encounters.isEmpty ? "No encounters." : ([heading] + encounters.map(\.row)).joined(separator: "\n"))
    }
}

private func moment(_ text: String) -> Seconds? {
    let today = Clocks.format(Clocks.wall, as: "%Y %m %d").split(separator: " ").compactMap { Int32($0) }
    if let daysAgo = ["today", "yesterday"].firstIndex(of: text.lowercased()) {
        return Clocks.localTime([today[0], today[1], today[2] - Int32(daysAgo)])
    }
    // A bare number could be a year as well as seconds.
    if let ago = Quantity(text), !ago.unit.isEmpty, let seconds = ago.seconds { return Clocks.wall - seconds }
    // Only with the year first: 01/02/2027 means two different days.
    let parts = text.split { "-/.: T".contains($0) }.map { UInt16($0).map(Int32.init) ?? -1 }
    guard [3, 5, 6].contains(parts.count), parts[0] >= 1970 else { return nil }
    let time = Clocks.localTime(parts)
    let readBack = Clocks.format(time, as: "%Y %m %d %H %M %S").split(separator: " ").compactMap { Int32($0) }
    return readBack.starts(with: parts) ? time : nil
}

extension Encounter {
    fileprivate var row: String {
        Clocks.format(start, as: "%F %H:%M  ") + String(duration: duration).padded(to: 14)
            + range.rawValue.padded(to: 10)
            + String(metres: distance).rightAligned(in: 7) + "    " + (label.map { Style.bold($0) } ?? title)
    }
}
