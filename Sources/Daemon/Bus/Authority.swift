import DBus
import Linux
import Nigh

/// Decides who may call. Root and our own user always may; polkit speaks for everyone else.
final class Authority {
    enum Right: String {
        case observe = "org.nigh.Nigh1.observe"
        case control = "org.nigh.Nigh1.control"
    }

    private struct Client {
        var identity: (user: Int?, process: Int?)?
        var granted: Set<Right> = []
        /// Decided in order, so that a client's calls take effect in the order that it sent them.
        var questions: [(right: Right, answer: (Bool) -> Void)] = []
    }

    /// Earlier answers may no longer hold, as after a switch of user.
    var onRulesChange: () -> Void = {}

    private static let polkitName = "org.freedesktop.PolicyKit1"
    private static let questionLimit = 256

    private let connection: Connection
    private let polkit: RemoteService
    private var clients: [String: Client] = [:]

    init(on connection: Connection) {
        self.connection = connection
        polkit = RemoteService(Self.polkitName, signals: ["member='Changed'"], on: connection)
        polkit.onSignal = { [unowned self] _ in
            for name in clients.keys { clients[name]?.granted = [] }
            onRulesChange()
        }
    }

    func knows(_ client: String) -> Bool { clients[client] != nil }

    func process(of client: String) -> Int? { clients[client]?.identity?.process }

    /// A client that has gone still has its questions answered, with no.
    func forget(_ client: String) {
        for question in clients.removeValue(forKey: client)?.questions ?? [] { question.answer(false) }
    }

    func admit(_ call: Call, needing right: Right, proceed: @escaping () -> Void) {
        guard clients[call.sender]?.questions.count ?? 0 < Self.questionLimit else {
            return call.fail(
                NighError(.limitExceeded, "More than \(Self.questionLimit) calls are waiting for permission.").onBus)
        }
        let refusal = NighError(
            .notAuthorized,
            "Only the person at this machine, root and group nigh may use Nigh. To join: sudo usermod -aG nigh $USER")
        ask(whether: call.sender, has: right) { $0 ? proceed() : call.fail(refusal.onBus) }
    }

    func ask(whether client: String, has right: Right, answer: @escaping (Bool) -> Void) {
        clients[client, default: Client()].questions.append((right, answer))
        if clients[client]?.questions.count == 1 { decideNext(for: client) }
    }

    private func decideNext(for name: String) {
        guard let client = clients[name], let right = client.questions.first?.right else { return }
        guard let identity = client.identity else { return identify(name) }
        if identity.user == 0 || identity.user == Int(ThisProcess.user) || client.granted.contains(right) {
            return settle(name, isAllowed: true)
        }
        let subject = Value.structure([.string("system-bus-name"), .properties(["name": .string(name)])])
        let check = Message.call(
            Self.polkitName, "/org/freedesktop/PolicyKit1/Authority", Self.polkitName + ".Authority",
            "CheckAuthorization",
            [subject, .string(right.rawValue), .array(of: "{ss}", []), .uint32(0), .string("")])
        connection.call(check) { [unowned self] result in
            let isAllowed = (try? result.get())?.first?.items.first == .bool(true)
            if isAllowed { clients[name]?.granted.insert(right) }
            settle(name, isAllowed: isAllowed)
        }
    }

    private func identify(_ name: String) {
        connection.callBus("GetConnectionCredentials", [.string(name)]) { [unowned self] result in
            guard let credentials = (try? result.get())?.first?.properties else { return forget(name) }
            clients[name]?.identity = (credentials["UnixUserID"]?.integer, credentials["ProcessID"]?.integer)
            decideNext(for: name)
        }
    }

    private func settle(_ name: String, isAllowed: Bool) {
        guard let answer = clients[name]?.questions.first?.answer else { return }
        answer(isAllowed)
        clients[name]?.questions.removeFirst()
        decideNext(for: name)
    }
}
