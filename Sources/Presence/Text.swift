extension String {
    /// The text with whatever could steer a terminal, or forge a line of a log, written as a JSON-style `\uXXXX`.
    public var printable: String {
        guard utf8.contains(where: { $0 < 0x20 || $0 >= 0x7F }), unicodeScalars.contains(where: \.isControlling) else {
            return self
        }
        return unicodeScalars.map { scalar in
            scalar.isControlling ? scalar.utf16.map { "\\u" + $0.hex }.joined() : String(scalar)
        }.joined()
    }

    /// With one space between its words, and none around them.
    public var squeezed: String {
        let isPlain = utf8.allSatisfy { (0x20..<0x7F).contains($0) }
        guard isPlain else { return split(whereSeparator: \.isWhitespace).joined(separator: " ") }
        return String(decoding: Array(utf8.split(separator: 0x20).joined(separator: [0x20])), as: UTF8.self)
    }

    /// In quotes that it cannot close, and printable.
    public var quoted: String {
        "\"" + unicodeScalars.map { $0 == "\"" || $0 == "\\" ? "\\\($0)" : "\($0)" }.joined().printable + "\""
    }

    /// An ID or name from the air: valid UTF-8, within the limit, and with no NUL, which the bus cannot carry.
    public init?(fromAir bytes: some Collection<UInt8>) {
        guard bytes.count <= Limits.textBytes, !bytes.contains(0) else { return nil }
        self.init(validating: bytes, as: UTF8.self)
    }

    /// Such as "1 h 5 min" or "12 s": the two largest units.
    public init(duration: Seconds) {
        let whole = Int(exactly: duration.rounded()) ?? .max
        let parts = [(whole / 86400, "d"), (whole / 3600 % 24, "h"), (whole / 60 % 60, "min"), (whole % 60, "s")]
        let shown = parts.drop { $0.0 == 0 }.prefix(2).filter { $0.0 != 0 }
        self = shown.isEmpty ? "0 s" : shown.map { "\($0) \($1)" }.joined(separator: " ")
    }
}

extension Unicode.Scalar {
    fileprivate var isControlling: Bool {
        isASCII
            ? value < 0x20 || value == 0x7F
            : value < 0xA0 || value == 0x2028 || value == 0x2029 || properties.isBidiControl
    }
}

extension FixedWidthInteger where Self: UnsignedInteger {
    /// Upper-case, and padded to the type's width.
    public var hex: String {
        let digits = String(self, radix: 16, uppercase: true)
        return String(repeating: "0", count: bitWidth / 4 - digits.count) + digits
    }
}

extension Double {
    public func rounded(toPlaces places: Int) -> Double {
        let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
        return (self * scale).rounded() / scale
    }
}
