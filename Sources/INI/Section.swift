import Presence

extension INIFile {
    /// The entries under one heading, from however many files. The last of a key wins.
    public struct Section {
        public let name: String

        fileprivate var entries: [Entry]

        public subscript(key: String) -> Entry? { entries.last { $0.key.lowercased() == key.lowercased() } }

        public func allow(_ keys: [String]) throws(INIError) {
            for entry in entries { _ = try entry.key(among: keys) }
        }

        public func required(_ key: String) throws(INIError) -> Entry {
            guard let entry = self[key] else {
                throw entries[0].error("[\(entries[0].section.printable)] has no \(key)=")
            }
            return entry
        }
    }
}

extension [INIFile.Entry] {
    /// Those under `[KIND NAME]` or, if they are not named, under `[KIND]`. `kind` is in lower case.
    public func sections(of kind: String, areNamed: Bool = true) throws(INIError) -> [INIFile.Section] {
        var sections: [INIFile.Section] = []
        for entry in self where entry.heading.kind == kind {
            let name = entry.heading.name
            guard name.isEmpty != areNamed, name == name.printable, !name.contains("\u{FFFD}") else {
                throw entry.error(
                    "the heading above must have \(areNamed ? "a printable UTF-8" : "no") name after \"\(kind)\"")
            }
            guard entry.section.utf8.count <= INIFile.headingLimit else {
                throw entry.error("the heading above has more than \(INIFile.headingLimit) bytes")
            }
            if let index = sections.firstIndex(where: { $0.name.lowercased() == name.lowercased() }) {
                sections[index].entries.append(entry)
            } else {
                sections.append(INIFile.Section(name: name, entries: [entry]))
            }
        }
        return sections
    }
}
