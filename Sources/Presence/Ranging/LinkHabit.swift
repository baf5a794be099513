/// How long a link tends to stay silent.
public struct LinkHabit: Equatable, Sendable {
    var allowedSilence: Seconds = 6

    public init() {}
}
