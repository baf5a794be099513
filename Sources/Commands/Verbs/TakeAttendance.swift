import Arguments
import Attendance
import DBus
import Linux
import Nigh
import Presence
import Rosters

extension Verb {
    static let attendance = Verb(
        "attendance", "Take a roll, and write it as CSV",
        options: [
            Option("roster", value: "FILE", "Who should be here"),
            Option("for", value: "TIME", "How long the class lasts; until Ctrl-C if not given"),
            Option("late-after", value: "TIME", "10m if not given"),
            Option("output", value: "FILE", "A new file, instead of attendance-DATE-TIME.csv; - for standard output"),
        ]
    ) { arguments in
        guard let rosterPath = arguments["roster"] else { throw UsageError("Say who should be here: --roster FILE") }
        // Elsewhere a bare number is seconds, which here would mark a whole class absent.
        for case let bare? in [arguments["for"], arguments["late-after"]] where Quantity(bare)?.unit == "" {
            throw UsageError("Give the time a unit, as in \(bare)m.")
        }
        let (duration, lateAfter) = (
            try arguments.duration("for"), try arguments.duration("late-after") ?? .seconds(600)
        )
        let roster = try Roster(contentsOf: rosterPath)
        let unenrolled = roster.members.count { $0.ids.isEmpty }
        guard unenrolled < roster.members.count else {
            throw Failure(.failed, "Nobody in \(rosterPath) has a Nigh ID yet. Run: nighctl roster enrol \(rosterPath)")
        }
        let path = arguments["output"] ?? Clocks.format(Clocks.wall, as: "attendance-%F-%H%M%S.csv")
        guard path == "-" || Files.stamp(of: path) == nil else {
            throw Failure(.failed, "\(path) exists already. Give another --output.")
        }
        var call = try await NighClient().beginRollCall()
        if unenrolled > 0 {
            warn(
                "With no ID, and so marked unknown: \(unenrolled). See: nighctl roster enrol")
        }
        var register = Register(
            roll: Roll(of: roster, lateAfter: lateAfter.seconds), length: duration?.seconds, path: path,
            isJSON: arguments.wantsJSON)
        try register.save()
        onTermination(call.end)
        do { try await call.run(&register) } catch {
            register.cutShort()
            warn("\(error)".printable)
            try register.finish()
            throw Failure(Failure(error).status, "")
        }
        try register.finish()
    }

    static let checkin = Verb(
        "checkin", "Be visible to everyone until a teacher's roll has taken you",
        options: [Option("timeout", value: "TIME", "Give up after this long, with exit status 3; 10m if not given")]
    ) { arguments in
        let (timeout, client) = (try arguments.duration("timeout") ?? .seconds(600), try await NighClient())
        let status = try await client.status()
        guard status.isBluetoothAvailable else {
            throw Failure(.notListening, "Bluetooth is not available. See: nighctl doctor")
        }
        warn("Until you are taken, anyone in range can see \(status.exposure).")
        if status.name == nil {
            warn("If your teacher has yet to enrol you, first run: nighctl name \"YOUR NAME\"")
        }
        let isTaken = try await within(timeout) {
            try await client.checkIn { receipt, teacher in
                let fields: Properties = [
                    "taken": .bool(receipt.isTaken), "text": .string(receipt.text), "id": .string(teacher.peerID),
                ]
                try arguments.wantsJSON
                    ? say(json: fields)
                    : say(
                        "From \(teacher.title)\(teacher.isVerified ? "" : ", unproved"):\n  \(String(receipt.text.prefix(200)).printable)"
                    )
            }
            return true
        }
        guard isTaken == true else {
            throw Failure(.timedOut, "No roll took you in \(String(duration: timeout.seconds)). Tell your teacher.")
        }
        warn("Your visibility is as before.")
    }
}

extension NighClient {
    func beginRollCall() async throws -> RollCall {
        let call = try await RollCall(through: self)
        let status = try await requireListening()
        warn(
            "Students run: nighctl checkin\nThis machine connects to those near, which shows them \(status.exposure).")
        return call
    }
}
