import BlueZ
import Identity
import Nigh
import Presence
import Systemd

/// Runs one face-to-face meeting at a time, as either end of its link.
final class Introducer {
    typealias Completion = (Result<Meeting.Outcome, NighError>) -> Void

    var onChange: () -> Void = {}

    /// The other side may still be reading the end of our answer.
    private static let linger: Seconds = 2

    private let timer: Timer
    private var meeting: Meeting?
    private var asker: (client: String, done: Completion)?

    init(on loop: EventLoop) { timer = Timer(on: loop) }

    var needsToBeVisible: Bool { meeting != nil }
    var isSeeking: Bool { asker != nil }

    func begin(showing invitation: Invitation, for client: String, timeout: Seconds, done: @escaping Completion)
        throws(NighError)
    {
        guard asker == nil else { throw NighError(.limitExceeded, "Another program is already adding a friend.") }
        (meeting, asker) = (Meeting(showing: invitation), (client, done))
        timer.schedule(after: timeout) { [unowned self] in
            end(NighError(.timedOut, "Nobody near was adding a friend. Both of you must run it at the same time."))
        }
        onChange()
    }

    func forget(_ client: String) {
        if asker?.client == client { end(NighError(.timedOut, "The caller has gone.")) }
    }

    var characteristic: GattService.Characteristic {
        .init(
            Scheme.meetingCharacteristic,
            read: { [unowned self] _ in
                let answer = meeting?.answer()
                if let outcome = answer?.outcome { succeed(outcome) }
                return answer?.value
            }, write: { [unowned self] in meeting?.accept(card: $1) ?? false })
    }

    /// `done` says only that the link is no longer needed. The caller keeps the link alive until then.
    func dial(over link: any Link, done: @escaping () -> Void) {
        link.read(Scheme.meetingCharacteristic) { [unowned self, unowned link] result in
            guard let value = try? result.get(), let card = meeting?.card(answering: value) else { return done() }
            link.write(card, to: Scheme.meetingCharacteristic) { [unowned self, unowned link] result in
                guard case .success = result else { return done() }
                link.read(Scheme.meetingCharacteristic) { [unowned self] result in
                    if let outcome = (try? result.get()).flatMap({ meeting?.outcome(from: $0) }) { succeed(outcome) }
                    done()
                }
            }
        }
    }

    private func succeed(_ outcome: Meeting.Outcome) {
        guard let asker = asker.take() else { return }
        timer.schedule(after: Self.linger) { [unowned self] in end(nil) }
        asker.done(.success(outcome))
        onChange()
    }

    private func end(_ failure: NighError?) {
        timer.cancel()
        meeting = nil
        if let failure { asker.take()?.done(.failure(failure)) }
        onChange()
    }
}
