/// The objects that a connection serves, with the standard interfaces supplied.
public final class ObjectTree {
    /// Decides on each call but introspection and pings: it runs `proceed`, now or later, or fails the call.
    public var gate: (Call, _ proceed: @escaping () -> Void) -> Void = { _, proceed in proceed() }

    private var objects: [ObjectPath: [Interface]] = [:]

    public subscript(path: ObjectPath) -> [Interface]? {
        get { objects[path] }
        set { objects[path] = newValue }
    }

    /// An object's interfaces and properties, as `InterfacesAdded` carries them.
    public func describe(_ path: ObjectPath) -> Value {
        .array(
            of: "{sa{sv}}", objects[path, default: []].map { .entry(.string($0.name), .properties($0.properties())) })
    }

    /// The interface that lists everything below `root`.
    public func objectManager(for root: ObjectPath) -> Interface {
        var manager = Interface(Standard.objectManager)
        manager.add(Member("GetManagedObjects", out: ["objects": "a{oa{sa{sv}}}"])) { [unowned self] call, _ in
            let paths = objects.keys.filter { $0.isBelow(root) }.sorted { $0.description < $1.description }
            call.reply(.array(of: "{oa{sa{sv}}}", paths.map { .entry(.path($0), describe($0)) }))
        }
        return manager
    }

    func answer(_ call: Call) {
        let name = call.message.interface
        guard name != Standard.peer && name != Standard.introspectable else { return dispatch(call) }
        gate(call) { [weak self] in self?.dispatch(call) }
    }

    private func dispatch(_ call: Call) {
        let message = call.message
        let (path, name, member) = (message.path, message.interface, message.member)
        let method = interfaces(at: path).lazy.filter { name.isEmpty || $0.name == name }.flatMap(\.methods)
            .first { $0.member.name == member }
        guard let method else {
            guard objects[path] != nil else { return call.fail(.standard("UnknownObject", "There is no \(path).")) }
            return call.fail(.standard("UnknownMethod", "\(path) has no method \(name).\(member)."))
        }
        let expected = method.member.inputSignature
        guard message.signature == expected else {
            return call.fail(.standard("InvalidArgs", "\(member) takes (\(expected)), not (\(message.signature))."))
        }
        do { try method.handler(call, message.arguments) } catch { call.fail(error) }
    }

    private func interfaces(at path: ObjectPath) -> [Interface] {
        var peer = Interface(Standard.peer)
        peer.add(Member("Ping")) { call, _ in call.reply() }
        var introspectable = Interface(Standard.introspectable)
        introspectable.add(Member("Introspect", out: ["xml": "s"])) { [unowned self] call, _ in
            call.reply(.string(introspect(path)))
        }
        return (objects[path].map { $0 + [Self.propertyAccess(to: $0)] } ?? []) + [peer, introspectable]
    }

    private func introspect(_ path: ObjectPath) -> String {
        let children = objects.keys.filter { $0.isBelow(path) }
            .map { $0.description.dropFirst(path.childPrefix.count).prefix { $0 != "/" } }
        return "<node>\n" + interfaces(at: path).map(\.introspection).joined()
            + Set(children).sorted().map { "  <node name=\"\($0)\"/>\n" }.joined() + "</node>\n"
    }

    private static func propertyAccess(to interfaces: [Interface]) -> Interface {
        func all(_ name: Value) throws(BusError) -> Properties {
            guard let interface = interfaces.first(where: { name == .string("") || name == .string($0.name) }) else {
                throw .standard("UnknownInterface", "The object has no such interface.")
            }
            return interface.properties()
        }
        let changed = Member("PropertiesChanged", out: ["interface": "s", "changed": "a{sv}", "invalidated": "as"])
        var access = Interface(Standard.properties, signals: [changed])
        access.add(Member("Get", in: ["interface": "s", "name": "s"], out: ["value": "v"])) {
            call, arguments throws(BusError) in
            guard let value = try all(arguments[0])[arguments[1].string ?? ""] else {
                throw .standard("UnknownProperty", "The interface has no such property.")
            }
            call.reply(.variant(value))
        }
        access.add(Member("GetAll", in: ["interface": "s"], out: ["properties": "a{sv}"])) {
            call, arguments throws(BusError) in call.reply(.properties(try all(arguments[0])))
        }
        access.add(Member("Set", in: ["interface": "s", "name": "s", "value": "v"])) { call, arguments in
            let interface = interfaces.first { arguments[0] == .string($0.name) }
            guard let set = interface?.setters[arguments[1].string ?? ""] else {
                return call.fail(.standard("PropertyReadOnly", "Properties are read-only; use the methods."))
            }
            call.reply()
            set(arguments[2])
        }
        return access
    }
}
