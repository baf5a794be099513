import CMosquitto
import Glibc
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
        mosquitto_property_add_int32(&properties, Int32(MQTT_PROP_MESSAGE_EXPIRY_INTERVAL.rawValue), lifetime)
        defer { mosquitto_property_free_all(&properties) }
        return send(payload, to: topic, properties: properties)
    }

    private func send(_ payload: [UInt8], to topic: String, properties: OpaquePointer?) -> Int32? {
        session.shared.withLock {
            var receipt: Int32 = 0
            let isKept = properties != nil
            guard let handle = $0.handle else { return nil }
            let result = mosquitto_publish_v5(
                handle, &receipt, topic, Int32(payload.count), payload, isKept ? 1 : 0, isKept, properties)
            return result == 0 ? receipt : nil
        }
    }
}

/// All but `shared` is for the client's own thread.
private final class Session: @unchecked Sendable {
    struct Shared: @unchecked Sendable {
        /// While the broker has let us in.
        var handle: OpaquePointer?
        var isEnded = false
    }

    let shared = Mutex(Shared())

    private static let isLibraryReady = mosquitto_lib_init() == 0
    private static let keepAliveSeconds: Int32 = 60
    private static let largestPacket: UInt32 = 1 << 18

    private let broker: Broker
    private let filters: [String]
    private let onEvent: @Sendable (MQTTClient.Event) -> Void
    private var unsubscribed: ArraySlice<String> = []
    private var cause: String?
    private var failures = 0

    init(broker: Broker, filters: [String], onEvent: @escaping @Sendable (MQTTClient.Event) -> Void) {
        (self.broker, self.filters, self.onEvent) = (broker, filters, onEvent)
    }

    /// Each try has a new handle, since libmosquitto would send an old one's messages again with their expiry reset.
    func run(longestPause: Double) {
        while Self.isLibraryReady, !isEnded,
            let handle = mosquitto_new(nil, true, Unmanaged.passUnretained(self).toOpaque())
        {
            (unsubscribed, cause) = (filters[...], nil)
            var result = connect(handle)
            while result == 0 && (!isEnded || mosquitto_want_write(handle)) {
                result = mosquitto_loop(handle, 15_000, 1)
            }
            let reason = cause ?? String(cString: mosquitto_strerror(result))
            shared.withLock { $0.handle = nil }
            mosquitto_destroy(handle)
            tell(.lost("Cannot use the broker \(broker.url): \(reason.hasSuffix(".") ? reason : reason + ".")"))
            failures += 1
            if !isEnded {
                Clocks.sleep(min(0.125 * Double(1 << min(failures, 12)), longestPause) * .random(in: 0.7...1))
            }
        }
    }

    func end() {
        shared.withLock {
            if !exchange(&$0.isEnded, with: true), let handle = $0.handle { mosquitto_disconnect(handle) }
        }
    }

    private var isEnded: Bool { shared.withLock { $0.isEnded } }

    private func tell(_ event: MQTTClient.Event) { if !isEnded { onEvent(event) } }

    private func connect(_ handle: OpaquePointer) -> Int32 {
        mosquitto_threaded_set(handle, true)
        mosquitto_int_option(handle, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5)
        mosquitto_int_option(handle, MOSQ_OPT_TCP_NODELAY, 1)
        setCallbacks(handle)
        var result = mosquitto_username_pw_set(handle, broker.user, broker.password)
        if result == 0 && broker.usesTLS {
            result =
                broker.authorityFile.map { mosquitto_tls_set(handle, $0, nil, nil, nil, nil) }
                ?? mosquitto_int_option(handle, MOSQ_OPT_TLS_USE_OS_CERTS, 1)
        }
        var properties: OpaquePointer?
        mosquitto_property_add_int32(&properties, Int32(MQTT_PROP_MAXIMUM_PACKET_SIZE.rawValue), Self.largestPacket)
        defer { mosquitto_property_free_all(&properties) }
        guard result == 0 else { return result }
        return mosquitto_connect_bind_v5(
            handle, broker.host, Int32(broker.port), Self.keepAliveSeconds, nil, properties)
    }

    private static func of(_ context: UnsafeMutableRawPointer?) -> Session {
        Unmanaged<Session>.fromOpaque(context!).takeUnretainedValue()
    }

    private func setCallbacks(_ handle: OpaquePointer) {
        mosquitto_connect_v5_callback_set(handle) { handle, context, reason, _, _ in
            Session.of(context).proceed(handle, after: reason)
        }
        mosquitto_subscribe_callback_set(handle) { handle, context, _, _, granted in
            Session.of(context).proceed(handle, after: granted?.pointee ?? 0)
        }
        mosquitto_publish_v5_callback_set(handle) { handle, context, receipt, reason, _ in
            let session = Session.of(context)
            if session.isSuccess(reason, on: handle) { session.tell(.retained(receipt: receipt)) }
        }
        mosquitto_message_callback_set(handle) { _, context, message in
            guard let message = message?.pointee else { return }
            let payload = Array(UnsafeRawBufferPointer(start: message.payload, count: Int(message.payloadlen)))
            Session.of(context).tell(.message(payload, topic: String(cString: message.topic)))
        }
        // Only the log says what is wrong with a certificate.
        mosquitto_log_callback_set(handle) { _, context, level, text in
            guard level == MOSQ_LOG_ERR, let text else { return }
            Session.of(context).cause = Session.of(context).cause ?? String(cString: text)
        }
    }

    private func isSuccess(_ reason: Int32, on handle: OpaquePointer?) -> Bool {
        guard reason >= MQTT_RC_UNSPECIFIED.rawValue else { return true }
        cause = String(cString: mosquitto_reason_string(reason))
        failures = max(failures, 8)
        mosquitto_disconnect(handle)
        return false
    }

    /// One subscription at a time: a broker drops what overflows its queue for a client, retained messages included.
    private func proceed(_ handle: OpaquePointer?, after reason: Int32) {
        guard isSuccess(reason, on: handle) else { return }
        if let filter = unsubscribed.popFirst() {
            mosquitto_subscribe(handle, nil, filter, 0)
            return
        }
        let admitted = Shared(handle: handle)
        shared.withLock { $0.handle = admitted.handle }
        failures = 0
        tell(.connected)
    }
}
