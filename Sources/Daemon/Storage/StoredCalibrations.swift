import INI
import Identity
import Presence

package struct StoredCalibrations: StoredFormat {
    package static let fileName = "calibrations"
    static let limit = 500
    /// In dB. More than this is a mistake in the distance, not a difference between radios.
    static let validCorrections = -60.0...60.0

    package var corrections: [PeerID: Double] = [:]

    package init(_ corrections: [PeerID: Double]) { self.corrections = corrections }

    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        for entry in entries {
            let (id, correction) = try entry.parse("an ID in base 64 and a number") { text -> (PeerID, Double)? in
                let words = text.split(separator: " ")
                guard entry.key == "Peer", words.count == 2, let correction = Double(words[1]),
                    Self.validCorrections.contains(correction)
                else { return nil }
                return [UInt8](base64: String(words[0])).flatMap { PeerID(bytes: $0) }.map { ($0, correction) }
            }
            corrections[id] = correction
        }
    }

    package var entries: [(key: String, value: String)] {
        corrections.sorted { $0.key < $1.key }.map {
            ("Peer", "\($0.text.base64) \($1.rounded(toPlaces: 2))")
        }
    }
}
