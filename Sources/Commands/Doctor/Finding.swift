import DBus
import Presence

/// The outcome of one check. It never holds an address, an ID or a name, so that it can be pasted in public.
struct Finding {
    let check: String
    let finding: String
    /// Nil when all is well.
    let remedy: String?
    let fix: Fix?

    init(_ check: String, _ finding: String, remedy: String? = nil, fix: Fix? = nil) {
        (self.check, self.finding, self.remedy, self.fix) = (check, finding, remedy, fix)
    }

    var isOK: Bool { remedy == nil }

    var text: String {
        "\(isOK ? Style.green("ok     ") : Style.red("problem"))  \(check.padded(to: 10))  \(finding.printable)"
            + (remedy.map { "\n" + "".padded(to: 21) + $0 } ?? "")
    }

    var fields: Properties {
        ["check": .string(check), "ok": .bool(isOK), "finding": .string(finding), "remedy": .string(remedy ?? "")]
    }
}
