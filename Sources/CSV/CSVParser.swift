import CCSV

/// Splits UTF-8 text into records with libcsv, one at a time.
final class CSVParser {
    /// libcsv's `ROW_NOT_BEGUN`, which its header does not export.
    private static let betweenRecords: Int32 = 0

    private var parser = csv_parser()
    private var rest: ArraySlice<UInt8>
    private var line = 0
    private var fields: [String] = []
    private var isRecordComplete = false

    init(_ bytes: ArraySlice<UInt8>, separator: UInt8) {
        rest = bytes
        csv_init(&parser, 0)
        csv_set_delim(&parser, separator)
    }

    deinit { csv_free(&parser) }

    /// The next record that has anything in it.
    func next() throws(CSVError) -> CSVRecord? {
        while !rest.isEmpty {
            let (start, before) = (line + 1, rest)
            (fields, isRecordComplete) = ([], false)
            // libcsv does not count lines, so it is given one at a time.
            repeat {
                try feed(takeLine())
            } while !isRecordComplete && !rest.isEmpty && parser.pstate != Self.betweenRecords
            if !isRecordComplete, !finish() {
                throw CSVError(line: start, cause: "a quotation mark is never closed")
            }
            guard fields.contains(where: { !$0.allSatisfy(\.isWhitespace) }) else { continue }
            let last = before[..<rest.startIndex].lastIndex { $0 != CSV_CR && $0 != CSV_LF } ?? before.startIndex
            return CSVRecord(line: start, fields: fields, bytes: before.startIndex..<last + 1)
        }
        return nil
    }

    private func takeLine() -> ArraySlice<UInt8> {
        let (cr, lf) = (UInt8(CSV_CR), UInt8(CSV_LF))
        var end = rest.firstIndex { $0 == cr || $0 == lf } ?? rest.endIndex - 1
        if rest[end...].starts(with: [cr, lf]) { end += 1 }
        defer { rest = rest[(end + 1)...] }
        line += 1
        return rest[...end]
    }

    private func feed(_ bytes: ArraySlice<UInt8>) throws(CSVError) {
        let taken = bytes.withUnsafeBytes {
            csv_parse(&parser, $0.baseAddress, $0.count, Self.endField, Self.endRecord, context)
        }
        guard taken == bytes.count else {
            throw CSVError(line: line, cause: String(cString: csv_strerror(csv_error(&parser))))
        }
    }

    /// Strict only here: a stray quotation mark inside a field is harmless, but an open one swallows the file.
    private func finish() -> Bool {
        csv_set_opts(&parser, UInt8(CSV_STRICT | CSV_STRICT_FINI))
        defer { csv_set_opts(&parser, 0) }
        return csv_fini(&parser, Self.endField, Self.endRecord, context) == 0
    }

    private var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

    private static func owner(of context: UnsafeMutableRawPointer?) -> CSVParser? {
        context.map { Unmanaged<CSVParser>.fromOpaque($0).takeUnretainedValue() }
    }

    private static let endField: @convention(c) (UnsafeMutableRawPointer?, Int, UnsafeMutableRawPointer?) -> Void = {
        let text = String(decoding: UnsafeRawBufferPointer(start: $0, count: $1), as: UTF8.self)
        CSVParser.owner(of: $2)?.fields.append(text)
    }

    private static let endRecord: @convention(c) (Int32, UnsafeMutableRawPointer?) -> Void = {
        CSVParser.owner(of: $1)?.isRecordComplete = true
    }
}
