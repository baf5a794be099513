import Linux
import Nigh
import Presence

extension Verb {
    static let status = Verb("status", "Show what this machine sends, and whether it listens") { arguments in
        let status = try await NighClient().status()
        guard !arguments.wantsJSON else { return try say(json: status.fields) }
        var rows = [
            ("ID", status.id + (status.name.map { " says " + $0.quoted } ?? "")),
            ("State", "\(status.state). \(status.reason)"),
            ("Visibility", "\(status.visibility). \(status.onAirReason)"),
        ]
        if let activity = status.activity {
            if status.isOnAir { rows.append(("Adverts", "every \(activity.advertisingInterval) ms")) }
            if status.state == .running {
                let percent = Int((activity.scanDuty * 100).rounded())
                rows.append(("Scanning", "\(percent)% of the last minute. \(activity.scanReason)"))
            }
            if !activity.fastClients.isEmpty {
                rows.append(("Speed for", activity.fastClients.map(describe).joined(separator: ", ")))
            }
        }
        try explain(rows.map { Style.bold($0.padded(to: 10)) + "  " + $1.printable }.joined(separator: "\n"))
    }
}

private func describe(process: Int) -> String {
    let name = (try? Files.read("/proc/\(process)/comm"))?.dropLast()
    return "\(name ?? "a program") (process \(process))"
}
