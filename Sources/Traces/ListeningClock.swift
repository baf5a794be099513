import Presence

/// Rebuilds the daemon's two clocks from the times at which its radio started and stopped listening.
struct ListeningClock {
    private var isListening: Bool
    private var lastSwitch = Moment(time: 0, listened: 0)

    /// Before the first switch in `rows` the radio was in the other state. With no switch, it always listens.
    init(for rows: [TraceRow]) {
        isListening = true
        for case .listening(let isOn, _) in rows {
            isListening = !isOn
            break
        }
    }

    func moment(at time: Seconds) -> Moment {
        Moment(time: time, listened: lastSwitch.listened + (isListening ? time - lastSwitch.time : 0))
    }

    mutating func set(listening: Bool, at time: Seconds) {
        lastSwitch = moment(at: time)
        isListening = listening
    }
}
