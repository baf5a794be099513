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

    public struct PlaceRule: Equatable, Sendable {
        let visibility: Visibility
        let whereabouts: Whereabouts

        public init(_ visibility: Visibility, _ whereabouts: Whereabouts) {
            (self.visibility, self.whereabouts) = (visibility, whereabouts)
        }
    }

    public private(set) var choices: Choices
    public let defaults: Defaults
    /// Of each place that has a visibility.
    public var places: [PlaceRule] = []
    public var isDetectingHeld = false
    private var holds: [String: Visibility] = [:]

    public init(choices: Choices, defaults: Defaults) { (self.choices, self.defaults) = (choices, defaults) }

    public var isPaused: Bool { choices.pauseEnd != nil }
    public var isDetecting: Bool { !isPaused && (isDetectingHeld || choices.isDetecting ?? defaults.isDetecting) }
    public var nextExpiry: Seconds? { [choices.temporary?.end, choices.pauseEnd].compactMap(\.self).min() }

    /// Where clients' holds differ, the most private wins.
    public var visibility: Visibility {
        let wanted = holds.values.min() ?? choices.temporary?.value ?? lasting
        return isPaused ? .none : min(wanted, defaults.maxVisibility)
    }

    /// What the user chose, whatever holds, places and a pause make of it just now.
    public var chosen: Visibility {
        min(choices.temporary?.value ?? choices.visibility ?? defaults.visibility, defaults.maxVisibility)
    }

    /// A place where we may be can only hide us, and none shows a user who chose to hide.
    private var lasting: Visibility {
        guard choices.visibility != Visibility.none else { return .none }
        func least(_ whereabouts: Whereabouts) -> Visibility? {
            places.filter { $0.whereabouts == whereabouts }.map(\.visibility).min()
        }
        return min(least(.inside) ?? chosen, least(.unknown) ?? .everyone)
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
