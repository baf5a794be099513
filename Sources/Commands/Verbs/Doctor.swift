import Arguments
import BlueZ

extension Verb {
    static let doctor = Verb(
        "doctor", "Find out why you see nobody, or nobody sees you",
        options: [
            Option("fix", "Offer to change bluetoothd's settings; needs root"),
            Option("yes", "With --fix, accept every change without asking"),
            Option("undo", "Take back the changes that --fix made"),
            Option("bluez-conf", value: "FILE", "Use this instead of \(MainConf.standardPath), and restart nothing"),
        ]
    ) { arguments in
        guard arguments.has("fix") || !arguments.has("yes") else { throw UsageError("--yes goes with --fix.") }
        guard !(arguments.has("fix") && arguments.has("undo")) else {
            throw UsageError("Choose one of --fix and --undo.")
        }
        let editor = BlueZEditor(mainConf: arguments["bluez-conf"] ?? MainConf.standardPath)
        // With --json, standard output holds the report alone.
        let remark = arguments.wantsJSON ? warn : explain
        guard !arguments.has("undo") else {
            return try remark(editor.undo().isEmpty ? "There is no change to undo." : "The changes are undone.")
        }

        var findings = try await Examination(for: editor).findings
        if !arguments.wantsJSON { try explain(findings.map(\.text).joined(separator: "\n")) }
        if arguments.has("fix") {
            let accepted = try findings.compactMap(\.fix).filter { try arguments.has("yes") || consents(to: $0) }
            if !accepted.isEmpty {
                let files = try editor.apply(accepted).joined(separator: " and ")
                try remark(
                    "Changed \(files). To take it back, run: sudo nighctl doctor --undo"
                        + (editor.isLive ? "" : " --bluez-conf " + editor.mainConf))
            }
            findings = findings.map { $0.fix.map(accepted.contains) == true ? Finding($0.check, "Fixed.") : $0 }
        }
        if arguments.wantsJSON { try say(json: findings.map(\.fields)) }
        guard findings.allSatisfy(\.isOK) else { throw Failure(.failed, "") }
    }
}

private func consents(to fix: Fix) throws -> Bool {
    guard let answer = try confirms("\n\(fix.offer)\nBluetooth restarts, so headphones drop for a moment. Change it?")
    else {
        throw Failure(.failed, "No answer came, so nothing was changed. To accept every change, add --yes.")
    }
    return answer
}
