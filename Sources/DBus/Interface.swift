/// The name and argument types of a method or signal.
public struct Member: Sendable {
    public typealias Arguments = KeyValuePairs<String, String>

    public let name: String
    let inputs: Arguments
    let outputs: Arguments

    /// A signal's arguments are its outputs.
    public init(_ name: String, in inputs: Arguments = [:], out outputs: Arguments = [:]) {
        self.name = name
        self.inputs = inputs
        self.outputs = outputs
    }

    var inputSignature: String { inputs.map(\.value).joined() }
}

/// An incoming method call, to be answered once, now or later.
public struct Call {
    public let message: Message
    private weak var connection: Connection?

    init(_ message: Message, on connection: Connection) {
        self.message = message
        self.connection = connection
    }

    public var sender: String { message.sender }

    public func reply(_ values: Value...) { finish(.success(values)) }
    public func fail(_ error: BusError) { finish(.failure(error)) }

    public func finish(_ outcome: Result<[Value], BusError>) {
        if message.wantsReply { connection?.send(message.response(outcome)) }
    }
}

/// One interface of an object that we serve. Its properties are read-only, but for those with setters.
public struct Interface {
    /// The arguments match the member's signature.
    public typealias Handler = (Call, [Value]) throws(BusError) -> Void

    public let name: String
    /// The properties whose changes no signal announces.
    public var unannounced: Set<String> = []
    public var setters: [String: (Value) -> Void] = [:]
    let properties: () -> Properties
    let signals: [Member]
    private(set) var methods: [(member: Member, handler: Handler)] = []

    public init(_ name: String, signals: [Member] = [], properties: @escaping () -> Properties = { [:] }) {
        self.name = name
        self.signals = signals
        self.properties = properties
    }

    public mutating func add(_ member: Member, _ handler: @escaping Handler) { methods.append((member, handler)) }

    var introspection: String {
        func arguments(_ list: Member.Arguments, _ attribute: String) -> String {
            list.map { "      <arg name=\"\($0.key)\" type=\"\($0.value)\"\(attribute)/>\n" }.joined()
        }
        var xml = "  <interface name=\"\(name)\">\n"
        for (method, _) in methods {
            xml += "    <method name=\"\(method.name)\">\n" + arguments(method.inputs, " direction=\"in\"")
            xml += arguments(method.outputs, " direction=\"out\"") + "    </method>\n"
        }
        for signal in signals {
            xml += "    <signal name=\"\(signal.name)\">\n" + arguments(signal.outputs, "") + "    </signal>\n"
        }
        for (name, value) in properties().sorted(by: { $0.key < $1.key }) {
            xml += "    <property name=\"\(name)\" type=\"\(value.signature)\" access=\"read\">"
            if unannounced.contains(name) {
                xml += "<annotation name=\"org.freedesktop.DBus.Property.EmitsChangedSignal\" value=\"false\"/>"
            }
            xml += "</property>\n"
        }
        return xml + "  </interface>\n"
    }
}
