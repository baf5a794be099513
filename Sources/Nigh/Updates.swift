/// Values from the daemon. Each loop over it subscribes, and leaving the loop in any way ends that subscription.
/// It goes on across restarts of the daemon, and throws `NighError` if the daemon refuses or the bus is lost.
public struct Updates<Element: Sendable>: AsyncSequence, Sendable {
    let subscribe: @Sendable () -> AsyncThrowingStream<Element, any Error>

    public func makeAsyncIterator() -> AsyncThrowingStream<Element, any Error>.Iterator {
        subscribe().makeAsyncIterator()
    }
}
