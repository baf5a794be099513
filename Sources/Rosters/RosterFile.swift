import CSV
import Presence

/// The layout of a roster: which column is which, and how to write into it.
struct RosterFile: Sendable {
    let dialect: CSVDialect
    private(set) var rows: [CSVRecord] = []

    private static let names = ["name", "full_name", "student_name", "display_name", "names", "student", "students"]
    private static let firstNames = ["first_name", "firstname", "given_name", "forename"]
    private static let lastNames = ["last_name", "lastname", "family_name", "surname"]
    private static let emails = ["email", "e_mail", "email_address", "e_mail_address", "mail"]

    private let bytes: [UInt8]
    private let header: CSVRecord
    private let nameColumns: [Int]
    private let emailColumn: Int?
    private var idColumns: [Int] = []
    /// Another system's numbers are in the column called `id`.
    private var isIDTaken = false

    init(bytes original: [UInt8]) throws(CSVError) {
        guard String(validating: original, as: UTF8.self) != nil, !original.contains(0) else {
            throw CSVError(cause: "it is not UTF-8 text; save it as \"CSV UTF-8\"")
        }
        var table: CSVTable
        (bytes, table) = try Self.findHeader(in: original)
        (header, dialect) = (table.header, table.dialect)
        let parts = [try table.column(anyOf: Self.firstNames), try table.column(anyOf: Self.lastNames)]
        nameColumns = try table.column(anyOf: Self.names).map { [$0] } ?? parts.compactMap(\.self)
        emailColumn = try table.column(anyOf: Self.emails)
        while let row = try table.next() {
            // A rule or a fence is nobody.
            guard row.fields.contains(where: { $0.contains { $0.isLetter || $0.isNumber } }) else { continue }
            guard rows.count < Roster.rowLimit else {
                throw CSVError(line: row.line, cause: "a roster has at most \(Roster.rowLimit) rows; split it")
            }
            guard row.fields.dropFirst(header.fields.count).allSatisfy(\.isEmpty) else {
                throw CSVError(
                    line: row.line,
                    cause: "this row has more cells than the header; put quotes round a name with a comma")
            }
            guard !rows.isEmpty || !isAboutAssignments(row) else { continue }
            // A header again, as where two lists were pasted together. Enrolment may have lengthened the first.
            if nameColumns.contains(where: { CSVTable.name(row[$0]) != header.fields[$0] }) { rows.append(row) }
        }
        guard !rows.isEmpty else { throw CSVError(cause: "it lists nobody") }
        idColumns = columns(called: "nigh_id")
        guard idColumns.isEmpty else { return }
        let filled = columns(called: "id").flatMap { column in rows.map { $0[column] } }.filter { !$0.isEmpty }
        let numbers = filled.count { $0.count < 30 && $0.contains(where: \.isNumber) }
        isIDTaken = numbers > 0 && 2 * numbers >= filled.count && !filled.contains { $0.count >= 30 }
        idColumns = isIDTaken ? [] : columns(called: "id")
    }

    /// A bare list of names is given the header that it lacks.
    private static func findHeader(in bytes: [UInt8]) throws(CSVError) -> ([UInt8], CSVTable) {
        let layouts = names.map { [$0] } + firstNames.flatMap { first in lastNames.map { [first, $0] } }
        do {
            return (bytes, try CSVTable(bytes: bytes, withAnyOf: layouts))
        } catch {
            let body = bytes.dropFirst(bytes.starts(with: CSVTable.byteOrderMark) ? CSVTable.byteOrderMark.count : 0)
            guard !body.isEmpty else { throw error }
            guard !body.contains(where: ",;\t|@".utf8.contains) else {
                throw CSVError(cause: "no column is headed \"name\"; add a first row such as: name,email,id")
            }
            let headed = Array(bytes[..<body.startIndex] + (body.contains(13) ? "name\r\n" : "name\n").utf8 + body)
            return (headed, try CSVTable(bytes: headed, columns: ["name"]))
        }
    }

    /// Canvas puts such rows between its gradebook's header and the first student.
    private func isAboutAssignments(_ row: CSVRecord) -> Bool {
        let name = nameColumns.map { row[$0] }.joined().squeezed.lowercased()
        return name == "points possible" || name.isEmpty && row.fields.contains { $0.lowercased() == "manual posting" }
    }

    /// Such as `id`, `ids`, `id_2` and `id2`.
    private func columns(called stem: String) -> [Int] {
        header.fields.indices.filter {
            let name = header.fields[$0]
            return name == stem + "s"
                || name.hasPrefix(stem) && name.dropFirst(stem.count).allSatisfy { $0 == "_" || $0.isNumber }
        }
    }

    func member(in row: CSVRecord) throws(CSVError) -> Roster.Member {
        let name = nameColumns.map { row[$0] }.joined(separator: " ").squeezed
        guard !name.isEmpty, name.utf8.count <= Limits.textBytes else {
            throw CSVError(line: row.line, cause: "a name must have from 1 to \(Limits.textBytes) bytes")
        }
        let email = emailColumn.flatMap { Self.address(in: row[$0]) }
        guard email.map(Self.isAddress) != false else {
            throw CSVError(line: row.line, cause: "\((email ?? "").quoted) is not one mail address")
        }
        let ids = idColumns.flatMap { Self.ids(in: row[$0]) }
        // A spreadsheet's cell cut short, or a slip of the hand, must not make someone absent for good.
        if let bad = ids.first(where: { UUID128($0) == nil && $0.count >= 30 && $0.count(where: { $0 == "-" }) == 4 }) {
            throw CSVError(line: row.line, cause: "\(bad.quoted) is nearly an ID, but not quite")
        }
        return Roster.Member(name: name, email: email, ids: ids)
    }

    func text(adding ids: [Int: [String]]) -> String {
        let column = idColumns.first ?? header.fields.count
        var (text, position) = ([UInt8](), 0)
        func replace(_ row: CSVRecord, with fields: [String]) {
            text += bytes[position..<row.bytes.lowerBound] + dialect.row(fields).utf8
            position = row.bytes.upperBound
        }
        if idColumns.isEmpty {
            text = Array(bytes[..<header.bytes.upperBound]) + [dialect.separator] + (isIDTaken ? "nigh_id" : "id").utf8
            position = header.bytes.upperBound
        }
        for row in rows where ids[row.line] != nil || idColumns.isEmpty {
            var fields = (0..<max(header.fields.count, column + 1)).map { row[$0] }
            fields[column] = (Self.ids(in: fields[column]) + (ids[row.line] ?? [])).joined(separator: "; ")
            replace(row, with: fields)
        }
        return String(decoding: text + bytes[position...], as: UTF8.self)
    }

    /// Spaces and commas part UUIDs, but may be inside an ID that is other text.
    private static func ids(in cell: String) -> [String] {
        if let only = UUID128(cell) { return [only.text] }
        guard !["-", "?", "n/a", "none", "tbc", "tbd"].contains(cell.lowercased()) else { return [] }
        return cell.split { $0 == ";" || $0.isNewline }.flatMap { part -> [String] in
            let words = part.split { $0.isWhitespace || ",|".contains($0) }
            let uuids = words.compactMap { UUID128(String($0))?.text }
            return uuids.count == words.count ? uuids : [String(part).squeezed]
        }
    }

    /// Also from "Name <address>" and "mailto:address". Nil for an empty cell, or one such as "-" or "n/a".
    private static func address(in cell: String) -> String? {
        guard cell.contains("@") else { return nil }
        let inner = cell.lastIndex(of: "<").map { cell[$0...].dropFirst().prefix { $0 != ">" } } ?? cell[...]
        let bare = String(inner).squeezed
        return bare.lowercased().hasPrefix("mailto:") ? String(bare.dropFirst("mailto:".count)) : bare
    }

    private static func isAddress(_ text: String) -> Bool {
        text.utf8.split(separator: UInt8(ascii: "@"), omittingEmptySubsequences: false).map(\.isEmpty) == [
            false, false,
        ]
            && text.utf8.count <= 254
            && text == text.printable && !text.utf8.contains(where: " ,;\"<>".utf8.contains)
    }
}
