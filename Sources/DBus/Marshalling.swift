import CDBus

/// libdbus's type codes, which are macros that Swift cannot import.
private enum TypeCode: Int32 {
    case byte = 121
    case bool = 98
    case int16 = 110
    case uint16 = 113
    case int32 = 105
    case uint32 = 117
    case int64 = 120
    case uint64 = 116
    case double = 100
    case string = 115
    case path = 111
    case signature = 103
    case descriptor = 104
    case array = 97
    case variant = 118
    case structure = 114
    case entry = 101
}

extension DBusMessageIter {
    mutating func readAll() -> [Value] {
        var values: [Value] = []
        while let value = read() { values.append(value) }
        return values
    }

    private mutating func read() -> Value? {
        guard let type = TypeCode(rawValue: dbus_message_iter_get_arg_type(&self)) else { return nil }
        defer { dbus_message_iter_next(&self) }
        switch type {
        case .byte: return .byte(basic.byt)
        case .bool: return .bool(basic.bool_val != 0)
        case .int16: return .int16(basic.i16)
        case .uint16: return .uint16(basic.u16)
        case .int32: return .int32(basic.i32)
        case .uint32: return .uint32(basic.u32)
        case .int64: return .int64(Int64(basic.i64))
        case .uint64: return .uint64(UInt64(basic.u64))
        case .double: return .double(basic.dbl)
        case .string, .signature: return .string(String(cString: basic.str))
        case .path: return .path(ObjectPath(trusted: String(cString: basic.str)))
        // Reading a descriptor would duplicate it, and nothing here wants one.
        case .descriptor: return .int32(-1)
        case .array: return readArray()
        case .variant: return inside { $0.read().map(Value.variant) }
        case .structure: return inside { .structure($0.readAll()) }
        case .entry: return inside { $0.readEntry().map(Value.entry) }
        }
    }

    private var basic: DBusBasicValue {
        mutating get {
            var value = DBusBasicValue()
            dbus_message_iter_get_basic(&self, &value)
            return value
        }
    }

    private mutating func inside<Result>(_ body: (inout DBusMessageIter) -> Result) -> Result {
        var contents = DBusMessageIter()
        dbus_message_iter_recurse(&self, &contents)
        return body(&contents)
    }

    private mutating func readEntry() -> (Value, Value)? {
        guard let key = read(), let value = read() else { return nil }
        return (key, value)
    }

    private mutating func readArray() -> Value {
        let signature = dbus_message_iter_get_signature(&self)!
        defer { dbus_free(signature) }
        let element = String(cString: signature + 1)
        return inside { contents in
            if element == "y" { return .bytes(contents.readBytes()) }
            return element == "{sv}" ? .properties(contents.readProperties()) : .array(of: element, contents.readAll())
        }
    }

    private mutating func readBytes() -> [UInt8] {
        var start: UnsafePointer<UInt8>?
        var count: Int32 = 0
        withUnsafeMutablePointer(to: &start) { dbus_message_iter_get_fixed_array(&self, $0, &count) }
        return Array(UnsafeBufferPointer(start: start, count: Int(count)))
    }

    private mutating func readProperties() -> Properties {
        var properties = Properties()
        while dbus_message_iter_get_arg_type(&self) == TypeCode.entry.rawValue {
            inside { entry in
                guard let name = entry.read()?.string else { return }
                properties[name] = entry.inside { $0.read() }
            }
            dbus_message_iter_next(&self)
        }
        return properties
    }
}

extension DBusMessageIter {
    mutating func append(_ value: Value) {
        switch value {
        case .byte(let number): append(.byte, number)
        case .bool(let flag): append(.bool, dbus_bool_t(flag ? 1 : 0))
        case .int16(let number): append(.int16, number)
        case .uint16(let number): append(.uint16, number)
        case .int32(let number): append(.int32, number)
        case .uint32(let number): append(.uint32, number)
        case .int64(let number): append(.int64, number)
        case .uint64(let number): append(.uint64, number)
        case .double(let number): append(.double, number)
        case .string(let text): text.withCString { append(.string, $0) }
        case .path(let path): path.description.withCString { append(.path, $0) }
        case .bytes(let bytes): open(.array, of: "y") { for byte in bytes { $0.append(.byte, byte) } }
        case .properties(let properties):
            open(.array, of: "{sv}") { array in
                for (name, value) in properties.sorted(by: { $0.key < $1.key }) {
                    array.open(.entry) { entry in
                        entry.append(.string(name))
                        entry.appendVariant(value)
                    }
                }
            }
        case .array(let element, let items): open(.array, of: element) { for item in items { $0.append(item) } }
        case .structure(let fields): open(.structure) { for field in fields { $0.append(field) } }
        case .entry(let key, let value):
            open(.entry) {
                $0.append(key)
                $0.append(value)
            }
        case .variant(let value): appendVariant(value)
        }
    }

    private mutating func appendVariant(_ value: Value) {
        open(.variant, of: value.signature) { $0.append(value) }
    }

    private mutating func append(_ type: TypeCode, _ value: some BitwiseCopyable) {
        _ = withUnsafeBytes(of: value) { dbus_message_iter_append_basic(&self, type.rawValue, $0.baseAddress) }
    }

    private mutating func open(_ type: TypeCode, of signature: String? = nil, _ fill: (inout DBusMessageIter) -> Void) {
        var contents = DBusMessageIter()
        // libdbus keeps the signature's pointer until the container is closed.
        (signature ?? "").withCString { text in
            dbus_message_iter_open_container(&self, type.rawValue, signature == nil ? nil : text, &contents)
            fill(&contents)
            dbus_message_iter_close_container(&self, &contents)
        }
    }
}
