import CMosquitto
import Linux
import Synchronization

/// An MQTT 5 client that stays connected until it is released. Nothing is queued while it is not.
public final class MQTTClient: Sendable {
    public enum Event: Sendable {
        /// With its subscriptions in place.
        case connected
        /// After each failed try too.
        case lost(String)
        case message([UInt8], topic: String)
        case retained(receipt: Int32)
    }

    private let session: Session

    /// `onEvent` is called on the client's own thread. Retries slow down, to one in `longestPause` seconds.
    public init(
        _ broker: Broker, filters: [String] = [], longestPause: Double, onEvent: @escaping @Sendable (Event) -> Void
    ) {
        session = Session(broker: broker, filters: filters, onEvent: onEvent)
        detachThread { [session] in session.run(longestPause: longestPause) }
    }

    deinit { session.end() }

    /// Gives what has been published up to a second to leave, for a process that is about to end.
    public func close() async {
        session.end()
        for _ in 0..<100 where session.shared.withLock({ $0.handle != nil }) {
            try? await Task.sleep(for: .milliseconds(10))
        }
    }

    /// At most once.
    public func publish(_ payload: [UInt8], to topic: String) { _ = send(payload, to: topic, properties: nil) }

    /// The broker keeps it for later subscribers, for this long. Returns a receipt that `Event.retained` will repeat.
    public func retain(_ payload: [UInt8], at topic: String, forSeconds lifetime: UInt32) -> Int32? {
        var properties: OpaquePointer?
        _ = mqtt.mosquitto_property_add_int32(&properties, Int32(MQTT_PROP_MESSAGE_EXPIRY_INTERVAL.rawValue), lifetime)
        defer { mqtt.mosquitto_property_free_all(&properties) }
        return send(payload, to: topic, properties: properties)
    }

    private func send(_ payload: [UInt8], to topic: String, properties: OpaquePointer?) -> Int32? {
        session.shared.withLock {
            var receipt: Int32 = 0
            let isKept = properties != nil
            guard let handle = $0.handle else { return nil }
            let result = mqtt.mosquitto_publish_v5(
                handle, &receipt, topic, Int32(payload.count), payload, isKept ? 1 : 0, isKept, properties)
            return result == 0 ? receipt : nil
        }
    }
}
