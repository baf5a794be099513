/// What the user, the administrator and clients have asked for, and what follows from it.
public struct Switches: Equatable, Sendable {
    /// A request with an end.
    public struct Timed<Value: Equatable & Sendable>: Equatable, Sendable {
        public let value: Value
        public let end: Seconds

        public init(_ value: Value, until end: Seconds) { (self.value, self.end) = (value, end) }
    }

    /// The part that outlives a restart. Nil means that the user has not chosen, so the configuration decides.
    public struct Choices: Equatable, Sendable {
        public var visibility: Visibility?
        public var lastVisible: Visibility?
        public var isDetecting: Bool?
        public var temporary: Timed<Visibility>?
        public var pauseEnd: Seconds?

        public init() {}
    }

    public struct Defaults: Equatable, Sendable {
        public var visibility = Visibility.none
        public var isDetecting = false
        public var maxVisibility = Visibility.everyone

        public init() {}
    }

    public private(set) var choices: Choices
    public let defaults: Defaults
    private var holds: [String: Visibility] = [:]

    public init(choices: Choices, defaults: Defaults) { (self.choices, self.defaults) = (choices, defaults) }

    public var isPaused: Bool { choices.pauseEnd != nil }
    public var isDetecting: Bool { !isPaused && choices.isDetecting ?? defaults.isDetecting }
    public var nextExpiry: Seconds? { [choices.temporary?.end, choices.pauseEnd].compactMap(\.self).min() }

    /// Where clients' holds differ, the most private wins.
    public var visibility: Visibility {
        let wanted = holds.values.min() ?? choices.temporary?.value ?? choices.visibility ?? defaults.visibility
        return isPaused ? .none : min(wanted, defaults.maxVisibility)
    }

    /// What `StartBroadcasting` brings back.
    public var lastVisible: Visibility {
        min(
            choices.lastVisible ?? (defaults.visibility == .none ? .everyone : defaults.visibility),
            defaults.maxVisibility)
    }

    /// The user's latest word ends holds, and a choice to be seen ends a pause.
    public mutating func choose(_ visibility: Visibility, until end: Seconds? = nil) {
        holds = [:]
        choices.temporary = end.map { Timed(visibility, until: $0) }
        if end == nil { choices.visibility = visibility }
        guard visibility != .none else { return }
        choices.pauseEnd = nil
        // A spell of `everyone` must not become the default.
        if end == nil || visibility == .friends { choices.lastVisible = visibility }
    }

    public mutating func setDetecting(_ isOn: Bool) {
        choices.isDetecting = isOn
    }

    public mutating func pause(until end: Seconds?) { choices.pauseEnd = end }

    public mutating func hold(_ visibility: Visibility?, for client: String) { holds[client] = visibility }

    public mutating func expire(at time: Seconds) {
        if let end = choices.temporary?.end, end <= time { choices.temporary = nil }
        if let end = choices.pauseEnd, end <= time { choices.pauseEnd = nil }
    }
}
