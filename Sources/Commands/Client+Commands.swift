import Arguments
import Nigh

extension NighClient {
    /// Ends the command unless the daemon is listening, since an empty list would then mislead.
    @discardableResult
    func requireListening() async throws -> Status {
        let status = try await status()
        guard status.state == .running else { throw Failure(.notListening, status.reason) }
        return status
    }

    /// Events with a `.tick` between them at this interval, for commands that also follow the clock.
    func eventsAndTicks(_ options: SubscriptionOptions, every interval: Duration) -> AsyncThrowingStream<
        Beat, any Error
    > {
        AsyncThrowingStream { continuation in
            let events = Task {
                do { for try await event in self.events(options) { continuation.yield(.event(event)) } } catch {
                    continuation.finish(throwing: error)
                }
            }
            let ticks = Task {
                while (try? await Task.sleep(for: interval)) != nil { continuation.yield(.tick) }
            }
            continuation.onTermination = { _ in
                events.cancel()
                ticks.cancel()
            }
        }
    }
}

enum Beat {
    case event(Event)
    case tick
}

extension Arguments {
    var subscription: SubscriptionOptions { has("read") ? [.fast, .read] : .fast }
}

/// Takes every step even if the disk is full, and only then reports that.
func despiteFullDisk(_ steps: (() async throws -> Void)...) async throws {
    var notStored: NighError?
    for step in steps {
        do { try await step() } catch let error as NighError where error.kind == .notStored { notStored = error }
    }
    if let notStored { throw notStored }
}
