import INI
import Identity
import Presence

/// What is kept of a friend or a labelled peer.
package struct Contact: Equatable {
    package var label: String?
    package var invitation: Invitation?
    package var isMuted = false
    /// Where it was last read, so that it need not be read again after a restart.
    package var address: Address?
    package var claim: Claim?

    var claimedName: String? { claim?.name ?? invitation?.name }

    package init() {}
}

/// This node's name, and its contacts. Each `Peer` line starts a contact; texts are in base 64.
package struct StoredPeople: StoredFormat, Equatable {
    package static let fileName = "people"

    package var name: String?
    package var contacts: [PeerID: Contact] = [:]

    package init() {}

    package init(entries: [INIFile.Entry], file: String) throws(INIError) {
        var current: PeerID?
        for entry in entries {
            switch (entry.key, current) {
            case ("OwnName", nil): name = try entry.base64Text()
            case ("Peer", _):
                let id = try entry.parse("an ID in base 64") { [UInt8](base64: $0).flatMap { PeerID(bytes: $0) } }
                (current, contacts[id]) = (id, Contact())
            case (_, let id?): try Self.apply(entry, to: &contacts[id, default: Contact()], of: id)
            default: throw entry.error("this line is not expected")
            }
        }
    }

    package var entries: [(key: String, value: String)] {
        let all = contacts.sorted { $0.key < $1.key }.flatMap { id, contact -> [(String, String?)] in
            [
                ("Peer", id.text.base64), ("Label", contact.label?.base64),
                ("Friend", contact.invitation?.named(nil).text), ("FriendName", contact.invitation?.name?.base64),
                ("Muted", contact.isMuted ? "yes" : nil),
                (contact.address?.isRandom == true ? "RandomAddress" : "Address", contact.address?.text),
                ("Verified", contact.claim.map { $0.isVerified ? "yes" : "no" }),
                ("Claims", contact.claim?.name?.base64),
            ]
        }
        return ([("OwnName", name?.base64)] + all).thoseWithValues
    }

    private static func apply(_ entry: INIFile.Entry, to contact: inout Contact, of id: PeerID) throws(INIError) {
        switch entry.key {
        case "Label": contact.label = try entry.base64Text()
        case "Friend":
            contact.invitation = try entry.parse("this peer's invitation") {
                Invitation(text: $0).flatMap { $0.id == id ? $0 : nil }
            }
        case "FriendName": contact.invitation = contact.invitation?.named(try entry.base64Text())
        case "Muted": contact.isMuted = try entry.flag()
        case "Address", "RandomAddress":
            contact.address = try entry.parse("an address") { Address($0, isRandom: entry.key != "Address") }
        case "Verified": contact.claim = Claim(id: id, isVerified: try entry.flag())
        case "Claims":
            contact.claim = Claim(id: id, name: try entry.base64Text(), isVerified: contact.claim?.isVerified ?? false)
        default: throw entry.error("this line is not expected")
        }
    }
}

extension String {
    var base64: String { Array(utf8).base64() }
}

extension INIFile.Entry {
    func base64Text() throws(INIError) -> String {
        try parse("text in base 64") { [UInt8](base64: $0).flatMap { $0.isEmpty ? nil : String(fromAir: $0) } }
    }
}
