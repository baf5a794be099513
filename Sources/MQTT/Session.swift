import CMosquitto
import Linux
import Synchronization

let mqtt = loadLibrary("libmosquitto", into: mqtt_library(), by: mqtt_library_load)

/// A client's connections, one after another. All but `shared` is for the client's own thread.
final class Session: @unchecked Sendable {
    struct Shared: @unchecked Sendable {
        /// While the broker has let us in.
        var handle: OpaquePointer?
        var isEnded = false
    }

    let shared = Mutex(Shared())

    private static let isLibraryReady = mqtt.mosquitto_lib_init() == 0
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
        // OpenSSL writes with no MSG_NOSIGNAL, and only older versions of libmosquitto ignore the signal for us.
        blockBrokenPipeSignal()
        while Self.isLibraryReady, !isEnded,
            let handle = mqtt.mosquitto_new(nil, true, Unmanaged.passUnretained(self).toOpaque())
        {
            (unsubscribed, cause) = (filters[...], nil)
            var result = connect(handle)
            while result == 0 && (!isEnded || mqtt.mosquitto_want_write(handle)) {
                result = mqtt.mosquitto_loop(handle, 15_000, 1)
            }
            let reason = cause ?? String(cString: mqtt.mosquitto_strerror(result)!)
            shared.withLock { $0.handle = nil }
            mqtt.mosquitto_destroy(handle)
            tell(.lost("Cannot use the broker \(broker.url): \(reason.hasSuffix(".") ? reason : reason + ".")"))
            failures += 1
            if !isEnded {
                Clocks.sleep(min(0.125 * Double(1 << min(failures, 12)), longestPause) * .random(in: 0.7...1))
            }
        }
    }

    func end() {
        shared.withLock {
            if !exchange(&$0.isEnded, with: true), let handle = $0.handle { _ = mqtt.mosquitto_disconnect(handle) }
        }
    }

    private var isEnded: Bool { shared.withLock { $0.isEnded } }

    private func tell(_ event: MQTTClient.Event) { if !isEnded { onEvent(event) } }

    private func connect(_ handle: OpaquePointer) -> Int32 {
        _ = mqtt.mosquitto_threaded_set(handle, true)
        _ = mqtt.mosquitto_int_option(handle, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5)
        _ = mqtt.mosquitto_int_option(handle, MOSQ_OPT_TCP_NODELAY, 1)
        setCallbacks(handle)
        var result = mqtt.mosquitto_username_pw_set(handle, broker.user, broker.password)
        if result == 0 && broker.usesTLS {
            result =
                broker.authorityFile.map { mqtt.mosquitto_tls_set(handle, $0, nil, nil, nil, nil) }
                ?? mqtt.mosquitto_int_option(handle, MOSQ_OPT_TLS_USE_OS_CERTS, 1)
        }
        var properties: OpaquePointer?
        _ = mqtt.mosquitto_property_add_int32(
            &properties, Int32(MQTT_PROP_MAXIMUM_PACKET_SIZE.rawValue), Self.largestPacket)
        defer { mqtt.mosquitto_property_free_all(&properties) }
        guard result == 0 else { return result }
        return mqtt.mosquitto_connect_bind_v5(
            handle, broker.host, Int32(broker.port), Self.keepAliveSeconds, nil, properties)
    }

    private static func of(_ context: UnsafeMutableRawPointer?) -> Session {
        Unmanaged<Session>.fromOpaque(context!).takeUnretainedValue()
    }

    private func setCallbacks(_ handle: OpaquePointer) {
        mqtt.mosquitto_connect_v5_callback_set(handle) { handle, context, reason, _, _ in
            Session.of(context).proceed(handle, after: reason)
        }
        mqtt.mosquitto_subscribe_callback_set(handle) { handle, context, _, _, granted in
            Session.of(context).proceed(handle, after: granted?.pointee ?? 0)
        }
        mqtt.mosquitto_publish_v5_callback_set(handle) { handle, context, receipt, reason, _ in
            let session = Session.of(context)
            if session.isSuccess(reason, on: handle) { session.tell(.retained(receipt: receipt)) }
        }
        mqtt.mosquitto_message_callback_set(handle) { _, context, message in
            guard let message = message?.pointee else { return }
            let payload = Array(UnsafeRawBufferPointer(start: message.payload, count: Int(message.payloadlen)))
            Session.of(context).tell(.message(payload, topic: String(cString: message.topic)))
        }
        // Only the log says what is wrong with a certificate.
        mqtt.mosquitto_log_callback_set(handle) { _, context, level, text in
            guard level == MOSQ_LOG_ERR, let text else { return }
            Session.of(context).cause = Session.of(context).cause ?? String(cString: text)
        }
    }

    private func isSuccess(_ reason: Int32, on handle: OpaquePointer?) -> Bool {
        guard reason >= MQTT_RC_UNSPECIFIED.rawValue else { return true }
        cause = String(cString: mqtt.mosquitto_reason_string(reason)!)
        failures = max(failures, 8)
        _ = mqtt.mosquitto_disconnect(handle)
        return false
    }

    /// One subscription at a time: a broker drops what overflows its queue for a client, retained messages included.
    private func proceed(_ handle: OpaquePointer?, after reason: Int32) {
        guard isSuccess(reason, on: handle) else { return }
        if let filter = unsubscribed.popFirst() {
            _ = mqtt.mosquitto_subscribe(handle, nil, filter, 0)
            return
        }
        let admitted = Shared(handle: handle)
        shared.withLock { $0.handle = admitted.handle }
        failures = 0
        tell(.connected)
    }
}
