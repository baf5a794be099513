import DBus
import Identity
import Nigh
import Presence

/// All that the node signs for a caller. Each has its own context, so none can stand in for a proof of the ID.
extension Manager {
    func addSigningMethods() {
        sign(BusAPI.sealReport, valid: "a board's key, an office's name and a date") { key, arguments in
            guard case .uint64(let counter) = arguments[3] else { return nil }
            let report = OfficeReport(
                office: arguments[1].string ?? "", date: arguments[2].string ?? "", counter: counter,
                firstHeard: Int64(arguments[4].integer ?? 0), lastHeard: Int64(arguments[5].integer ?? 0),
                isPresent: arguments[6].bool == true)
            return arguments[0].string.flatMap(BoardAddress.init)?.seal(report, by: key)
        }
        sign(BusAPI.signMembership, valid: "a room, a key of 32 bytes and a name") { key, arguments in
            Membership(
                of: key, seatKey: arguments[1].bytes ?? [], room: arguments[0].string ?? "", name: arguments[2].text)?
                .bytes
        }
    }

    private func sign(_ method: Member, valid: String, _ make: @escaping (NodeKey, [Value]) -> [UInt8]?) {
        add(method) { [node] call, arguments throws(NighError) in
            guard let key = node.credentials.key else {
                throw NighError(
                    .invalidArgument, "nighd.conf sets Identifier=, so this machine cannot prove who it is.")
            }
            guard let signed = make(key, arguments) else {
                throw NighError(
                    .invalidArgument, "Expected \(valid), with at most \(Limits.textBytes) bytes in a text.")
            }
            call.reply(.bytes(signed))
        }
    }
}
