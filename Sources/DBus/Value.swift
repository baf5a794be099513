import CDBus

/// A valid object path. libdbus aborts the process on any other.
public struct ObjectPath: Hashable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
    public let description: String

    public init?(validating text: String) {
        guard dbus_validate_path(text, nil) != 0 else { return nil }
        description = text
    }

    public init(stringLiteral text: StaticString) { description = text.description }

    init(trusted text: String) { description = text }

    /// The child with this name; characters that a path cannot hold become underscores.
    public func appending(_ name: String) -> ObjectPath {
        let safe = name.isEmpty ? "_" : String(name.map { $0.isASCII && ($0.isLetter || $0.isNumber) ? $0 : "_" })
        return ObjectPath(trusted: childPrefix + safe)
    }

    public func isBelow(_ ancestor: ObjectPath) -> Bool {
        self != ancestor && description.utf8.starts(with: ancestor.childPrefix.utf8)
    }

    var childPrefix: String { description == "/" ? "/" : description + "/" }
}

public typealias Properties = [String: Value]

/// A D-Bus value.
public enum Value: Equatable, Sendable {
    case byte(UInt8)
    case bool(Bool)
    case int16(Int16)
    case uint16(UInt16)
    case int32(Int32)
    case uint32(UInt32)
    case int64(Int64)
    case uint64(UInt64)
    case double(Double)
    case string(String)
    case path(ObjectPath)
    /// `ay`
    case bytes([UInt8])
    /// `a{sv}`, with the variants unwrapped.
    case properties(Properties)
    /// Any other array; a dictionary is an array of entries. The items must have the signature `of`.
    case array(of: String, [Value])
    case structure([Value])
    indirect case entry(Value, Value)
    indirect case variant(Value)

    public static func strings(_ items: [String]) -> Value { .array(of: "s", items.map(Value.string)) }

    public var signature: String {
        switch self {
        case .byte: "y"
        case .bool: "b"
        case .int16: "n"
        case .uint16: "q"
        case .int32: "i"
        case .uint32: "u"
        case .int64: "x"
        case .uint64: "t"
        case .double: "d"
        case .string: "s"
        case .path: "o"
        case .bytes: "ay"
        case .properties: "a{sv}"
        case .array(let element, _): "a" + element
        case .structure(let fields): "(\(fields.map(\.signature).joined()))"
        case .entry(let key, let value): "{\(key.signature)\(value.signature)}"
        case .variant: "v"
        }
    }
}

/// Each accessor gives nil, or nothing, for a value of another type.
extension Value {
    public var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
    public var double: Double? { if case .double(let value) = self { value } else { nil } }
    public var string: String? { if case .string(let value) = self { value } else { nil } }
    public var path: ObjectPath? { if case .path(let value) = self { value } else { nil } }
    public var bytes: [UInt8]? { if case .bytes(let value) = self { value } else { nil } }
    public var properties: Properties? { if case .properties(let value) = self { value } else { nil } }
    public var unwrapped: Value { if case .variant(let value) = self { value } else { self } }
    public var strings: [String] { items.compactMap(\.string) }

    public var integer: Int? {
        switch self {
        case .byte(let value): Int(value)
        case .int16(let value): Int(value)
        case .uint16(let value): Int(value)
        case .int32(let value): Int(value)
        case .uint32(let value): Int(exactly: value)
        case .int64(let value): Int(exactly: value)
        case .uint64(let value): Int(exactly: value)
        case .bool, .double, .string, .path, .bytes, .properties, .array, .structure, .entry, .variant: nil
        }
    }

    /// An array's items or a structure's fields.
    public var items: [Value] {
        if case .array(_, let items) = self { items } else if case .structure(let fields) = self { fields } else { [] }
    }

    public var entries: [(key: Value, value: Value)] {
        items.compactMap { if case .entry(let key, let value) = $0 { (key, value.unwrapped) } else { nil } }
    }
}

extension [Value] {
    /// The argument at this position, if the other side sent that many.
    public subscript(at index: Int) -> Value? { indices.contains(index) ? self[index] : nil }
}
