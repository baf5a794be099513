import Synchronization

/// Merges what a program waits for into one stream. Releasing it cancels all that feeds it.
package final class Inbox<Item: Sendable>: Sendable {
    private let items: AsyncThrowingStream<Item, any Error>
    package let put: @Sendable (Item) -> Void

    private let continuation: AsyncThrowingStream<Item, any Error>.Continuation
    private let tasks = Mutex<[UInt64: Task<Void, Never>]>([:])

    package init() {
        (items, continuation) = AsyncThrowingStream.makeStream()
        put = { [continuation] in continuation.yield($0) }
    }

    deinit { tasks.withLock { for task in $0.values { task.cancel() } } }

    /// An error from `work` ends the stream.
    package func run(_ work: @escaping @Sendable () async throws -> Item?) {
        let key = UInt64.random(in: 0 ... .max)
        tasks.withLock {
            $0[key] = Task { [weak self, continuation] in
                do { if let item = try await work() { continuation.yield(item) } } catch {
                    continuation.finish(throwing: error)
                }
                self?.tasks.withLock { $0[key] = nil }
            }
        }
    }

    package func follow<Source: AsyncSequence & Sendable>(
        _ source: Source, as convert: @escaping @Sendable (Source.Element) -> Item?
    ) where Source: SendableMetatype, Source.AsyncIterator: SendableMetatype {
        run { [put] in
            for try await element in source { convert(element).map(put) }
            return nil
        }
    }

    package func put(_ item: Item, after delay: Duration) { run { (try? await Task.sleep(for: delay)).map { item } } }

    package func tick(every interval: Duration, with item: Item) {
        run { [put] in
            while (try? await Task.sleep(for: interval)) != nil { put(item) }
            return nil
        }
    }

    /// The next item. The caller's loop keeps the inbox alive by this.
    package func next() async throws -> Item? {
        defer { withExtendedLifetime(self) {} }
        return try await items.first { _ in true }
    }
}
