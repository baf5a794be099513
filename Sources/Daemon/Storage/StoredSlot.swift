import INI
import Identity

/// The slot of the last tokens, so that a restart never sends them again.
package struct StoredSlot: StoredFormat {
    package static let fileName = "tokens"

    let slot: Slot

    package init(_ slot: Slot) { self.slot = slot }

    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        guard entries.map(\.key) == ["Slot"] else { throw INIError(file: file, "expected one Slot line") }
        slot = try entries[0].parse("a whole number") { Int64($0).map(Slot.init(number:)) }
    }

    package var entries: [(key: String, value: String)] { [("Slot", "\(slot.number)")] }
}
