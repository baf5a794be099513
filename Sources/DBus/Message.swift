import CDBus

/// An error reply, or a failure to get any.
public struct BusError: Error, Equatable, CustomStringConvertible {
    public let name: String
    public let message: String

    public init(name: String, message: String) {
        self.name = name
        self.message = message
    }

    /// One of the specification's own errors, by the last part of its name.
    public static func standard(_ name: String, _ message: String) -> BusError {
        BusError(name: "org.freedesktop.DBus.Error." + name, message: message)
    }

    public var description: String { message.isEmpty ? name : message }
    /// The last part of the name.
    public var kind: Substring { name.split(separator: ".").last ?? "" }

    static func catching<Result>(_ body: (inout DBusError) -> Result?) throws(BusError) -> Result {
        var error = DBusError()
        dbus_error_init(&error)
        defer { dbus_error_free(&error) }
        guard let result = body(&error) else {
            throw BusError(name: String(cString: error.name), message: String(cString: error.message))
        }
        return result
    }
}

/// Interface, member and bus names must be valid ones: constants, or names that came from the bus.
public final class Message {
    enum Kind: Int32 {
        case call = 1
        case reply, error, signal
    }

    let raw: OpaquePointer

    init(owning raw: OpaquePointer, arguments: [Value] = []) {
        self.raw = raw
        guard !arguments.isEmpty else { return }
        var end = DBusMessageIter()
        dbus_message_iter_init_append(raw, &end)
        for argument in arguments { end.append(argument) }
    }

    deinit { dbus_message_unref(raw) }

    public static func call(
        _ destination: String, _ path: ObjectPath, _ interface: String, _ member: String, _ arguments: [Value] = [],
        autoStart: Bool = true
    ) -> Message {
        let raw = dbus_message_new_method_call(destination, path.description, interface, member)!
        dbus_message_set_auto_start(raw, autoStart ? 1 : 0)
        return Message(owning: raw, arguments: arguments)
    }

    public static func signal(_ path: ObjectPath, _ interface: String, _ member: String, _ arguments: [Value])
        -> Message
    {
        Message(owning: dbus_message_new_signal(path.description, interface, member), arguments: arguments)
    }

    public static func propertiesChanged(
        _ path: ObjectPath, _ interface: String, _ changed: Properties, invalidated: [String] = []
    ) -> Message {
        signal(
            path, Standard.properties, "PropertiesChanged",
            [.string(interface), .properties(changed), .strings(invalidated)])
    }

    /// From the wire format, as libdbus would accept it from the bus.
    package convenience init?(bytes: [UInt8]) {
        guard let raw = dbus_message_demarshal(bytes.map { CChar(truncatingIfNeeded: $0) }, Int32(bytes.count), nil)
        else { return nil }
        self.init(owning: raw)
    }

    package var bytes: [UInt8] {
        var (start, count) = (UnsafeMutablePointer<CChar>?.none, Int32(0))
        dbus_message_set_serial(raw, 1)
        dbus_message_marshal(raw, &start, &count)
        defer { dbus_free(start) }
        return Array(UnsafeRawBufferPointer(start: start, count: Int(count)))
    }

    /// A copy for one recipient, which costs less than building the message again.
    public func addressed(to destination: String) -> Message {
        let copy = Message(owning: dbus_message_copy(raw))
        dbus_message_set_destination(copy.raw, destination)
        return copy
    }

    public var sender: String { text(dbus_message_get_sender(raw)) }
    public var path: ObjectPath { dbus_message_get_path(raw).map { ObjectPath(trusted: String(cString: $0)) } ?? "/" }
    public var interface: String { text(dbus_message_get_interface(raw)) }
    public var member: String { text(dbus_message_get_member(raw)) }

    /// Decoded at each use.
    public var arguments: [Value] {
        var start = DBusMessageIter()
        return dbus_message_iter_init(raw, &start) == 0 ? [] : start.readAll()
    }

    var kind: Kind? { Kind(rawValue: dbus_message_get_type(raw)) }
    var signature: String { text(dbus_message_get_signature(raw)) }
    var replySerial: UInt32 { dbus_message_get_reply_serial(raw) }
    var wantsReply: Bool { dbus_message_get_no_reply(raw) == 0 }

    var outcome: Result<[Value], BusError> {
        guard kind == .error else { return .success(arguments) }
        return .failure(BusError(name: text(dbus_message_get_error_name(raw)), message: arguments.first?.string ?? ""))
    }

    func response(_ outcome: Result<[Value], BusError>) -> Message {
        switch outcome {
        case .success(let values): Message(owning: dbus_message_new_method_return(raw), arguments: values)
        case .failure(let error): Message(owning: dbus_message_new_error(raw, error.name, error.message))
        }
    }

    private func text(_ pointer: UnsafePointer<CChar>?) -> String { pointer.map { String(cString: $0) } ?? "" }
}

/// Names from the D-Bus specification.
public enum Standard {
    public static let bus = "org.freedesktop.DBus"
    public static let properties = "org.freedesktop.DBus.Properties"
    public static let objectManager = "org.freedesktop.DBus.ObjectManager"
    public static let introspectable = "org.freedesktop.DBus.Introspectable"
    public static let peer = "org.freedesktop.DBus.Peer"
}
