import INI
import Nigh
import Presence

/// Encounters, made up from sightings. Its file is a log in which a later line for the same encounter wins.
package struct History {
    static let fileName = "history"
    /// A shorter absence does not end an encounter.
    static let longestBreak: Seconds = 300

    private static let header = "nigh-history 1"

    /// In the order in which they began.
    package private(set) var encounters: [Encounter] = []
    private var latest: [String: Int] = [:]

    package init() {}

    /// A last line with no end is what a crash in mid-write leaves, and is dropped.
    package init(text: String, file: String) throws(INIError) {
        let lines = text.utf8.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).dropLast()
        guard lines.first?.elementsEqual(Self.header.utf8) == true else {
            throw INIError(file: file, line: 1, "this nighd reads only files that start with \"\(Self.header)\"")
        }
        for (number, line) in lines.enumerated().dropFirst() {
            guard let encounter = Encounter(line: line) else {
                throw INIError(file: file, line: number + 1, "expected an ID, two times, a range and a distance")
            }
            put(encounter)
        }
    }

    package var text: String { Self.header + "\n" + encounters.map(\.line).joined() }

    /// Returns the line to append, if this is news. `time` is when the peer was last heard.
    package mutating func note(_ peer: Peer, heardAt time: Seconds) -> String? {
        let time = time.rounded()
        let last = latest[peer.id].map { encounters[$0] }.flatMap {
            ($0.start - 1...$0.end + Self.longestBreak).contains(time) ? $0 : nil
        }
        guard last != nil || peer.range != .unknown else { return nil }
        var encounter =
            last ?? Encounter(id: peer.id, start: time, duration: 0, range: peer.range, distance: peer.distance)
        encounter.duration = max(encounter.duration, time - encounter.start)
        (encounter.range, encounter.distance) = (
            min(encounter.range, peer.range), min(encounter.distance, peer.distance)
        )
        guard encounter != last else { return nil }
        put(encounter)
        return encounter.line
    }

    /// Returns whether there were any.
    package mutating func remove(where isErased: (Encounter) -> Bool) -> Bool {
        let before = encounters.count
        encounters.removeAll(where: isErased)
        reindex()
        return encounters.count < before
    }

    private mutating func put(_ encounter: Encounter) {
        if let index = latest[encounter.id], encounters[index].start == encounter.start {
            encounters[index] = encounter
            return
        }
        if encounters.count >= Limits.encounters {
            // Many at once, so that the index is rebuilt rarely.
            encounters.removeFirst(Limits.encounters / 100)
            reindex()
        }
        latest[encounter.id] = encounters.count
        encounters.append(encounter)
    }

    private mutating func reindex() {
        latest = Dictionary(encounters.enumerated().map { ($1.id, $0) }) { _, later in later }
    }
}

extension Encounter {
    fileprivate init?(line: Substring.UTF8View) {
        let words = line.split(separator: UInt8(ascii: " ")).map { String(decoding: $0, as: UTF8.self) }
        guard words.count == 5, let id = [UInt8](base64: words[0]).flatMap({ PeerID(bytes: $0) }),
            let start = Int64(words[1]),
            let duration = UInt32(words[2]), let range = Proximity(rawValue: words[3]), let distance = Double(words[4]),
            distance.isFinite, start.magnitude < 1 << 40
        else { return nil }
        self.init(id: id.text, start: Double(start), duration: Double(duration), range: range, distance: distance)
    }

    fileprivate var line: String {
        "\(id.base64) \(Int64(start)) \(UInt32(clamping: Int64(duration))) \(range) \(distance)\n"
    }
}
