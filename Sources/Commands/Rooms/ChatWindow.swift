import Chat
import Curses
import Linux
import MQTT
import Nigh
import Presence
import Synchronization

/// A chat on the whole terminal: takes keys and the room's events, from two threads.
final class ChatWindow: Sendable {
    private struct State {
        var screen: Screen?
        var layout = ChatLayout()
        var members: [String: Participant] = [:]
        var room: String?
        var trouble: String?
        var offeredBroker: Broker?
        /// Since the last key, so perhaps never seen.
        var undelivered: [String] = []
    }

    private let context: ChatContext
    private let state = Mutex(State())

    init(_ context: ChatContext) throws {
        self.context = context
        let screen = try Screen { [self] keys in change { state in for key in keys { press(key, in: &state) } } }
        change { $0.screen = screen }
    }

    func close() {
        state.withLock {
            $0.screen.take()?.close()
            $0.undelivered.forEach(Output.error.note)
        }
    }

    func show(_ event: ChatEvent) throws {
        var offered: Broker?
        if case .brokerOffered(let url) = event, try !context.agrees(to: url) {
            guard let broker = Broker(url: url) else {
                throw Failure(.failed, "The host names a broker that is no address: \(url.quoted)")
            }
            offered = try context.signIn(broker)
        }
        change { state in
            var ink = Ink.faint
            switch event {
            case .entered(let room, let members):
                (state.room, state.members) = (room, Dictionary(members.map { ($0.id, $0) }) { $1 })
            case .away: (state.members, ink) = ([:], .yellow)
            case .joined(let member), .moved(let member): state.members[member.id] = member
            case .left(let member, _, _): state.members[member.id] = nil
            case .message(let text, let sender, let time):
                state.layout.add(
                    .init(
                        time: time, sender: context.title(of: sender), text: text.printable,
                        ink: sender.id == context.ownID ? .bold : .cyan))
            case .undelivered:
                ink = .red
                state.undelivered.append(context.remark(on: event) ?? "")
            case .trouble(let trouble): (state.trouble, ink) = (trouble, .red)
            case .brokerOffered:
                state.offeredBroker = offered
                if let offered {
                    note(
                        "The room is on \(offered.url). That server would see your IP address, but cannot read the room.",
                        .yellow, in: &state)
                }
            }
            if let remark = context.remark(on: event) { note(remark, ink, in: &state) }
        }
    }

    private func change(_ edit: (inout State) -> Void) {
        state.withLock { state in
            edit(&state)
            state.layout.heading =
                "\(state.room?.printable ?? "Room")  ·  \(context.code)"
                + (state.members.isEmpty ? "" : "  ·  \(state.members.count) here")
            state.layout.members = state.members.values.map { (context.name(of: $0), $0) }
            state.layout.status = status(of: state)
            state.screen.map(state.layout.draw)
        }
    }

    private func status(of state: State) -> Span {
        if let broker = state.offeredBroker { return Span(" Connect to \(broker.url)? Type yes or no. ", .lit) }
        if let trouble = state.trouble { return Span(trouble.printable, .red) }
        guard let own = state.members[context.ownID] else {
            return Span(" Waiting to get in. While the room is near, others can see your ID and address. ", .lit)
        }
        return Span("PgUp scrolls  ·  \(own.isHost ? "/remove NAME  ·  " : "")/quit or Ctrl-C leaves", .bar)
    }

    private func note(_ text: String, _ ink: Ink, in state: inout State) {
        state.layout.add(.init(time: Clocks.wall, text: text, ink: ink))
    }

    private func press(_ key: Key, in state: inout State) {
        state.undelivered = []
        let page = max((state.screen?.size.rows ?? 0) / 2, 1)
        switch key {
        case .control("c"): context.perform(.leave)
        case .control("d") where state.layout.input.isEmpty: context.perform(.leave)
        case .up, .down: state.layout.scroll(by: key == .up ? 1 : -1)
        case .pageUp, .pageDown: state.layout.scroll(by: key == .pageUp ? page : -page)
        case .enter: if submit(state.layout.input.text, in: &state) { state.layout.input = InputLine() }
        default: state.layout.input.press(key)
        }
    }

    /// Returns false if the line should stay, to be mended or sent later.
    private func submit(_ line: String, in state: inout State) -> Bool {
        state.layout.scroll(by: -state.layout.hidden)
        let words = line.split(separator: " ", maxSplits: 1).map(String.init)
        if line.hasPrefix("/") && words == ["/quit"] {
            context.perform(.leave)
        } else if let broker = state.offeredBroker {
            guard let answer = ["yes": true, "y": true, "no": false, "n": false][line.lowercased()] else {
                return false
            }
            context.perform(answer ? .allowBroker(broker) : .leave)
            state.offeredBroker = nil
        } else if line.hasPrefix("/") && words.first == "/remove" {
            return remove(words.last ?? "", in: &state)
        } else if line.hasPrefix("/") {
            note(
                "The commands are /quit and, for the host, /remove NAME. To say this, put a space before it.", .red,
                in: &state)
            return false
        } else if let refusal = ChatEvent.refusal(of: line)
            ?? (state.members.isEmpty ? .undelivered(line, reason: "Not sent yet, as you are not in the room") : nil)
        {
            note(context.remark(on: refusal) ?? "", .red, in: &state)
            return false
        } else {
            context.perform(.say(line))
        }
        return true
    }

    private func remove(_ name: String, in state: inout State) -> Bool {
        struct Candidate: Named { let id: String, label: String?, claimedName: String? }
        let guests = state.members.values.filter { !$0.isHost }.map {
            Candidate(id: $0.id, label: context.labels[$0.id], claimedName: $0.name)
        }
        do throws(Failure) {
            guard state.members[context.ownID]?.isHost == true else {
                throw Failure(.failed, "Only the host can remove a guest.")
            }
            guard let guest = try PeerReference(name).find(among: guests) else {
                throw Failure(.failed, "No guest fits that. Give their whole name, or the start of their ID.")
            }
            context.perform(.remove(id: guest.id))
            return true
        } catch {
            note(error.message.printable, .red, in: &state)
            return false
        }
    }
}
