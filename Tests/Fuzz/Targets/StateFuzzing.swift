import Daemon
import INI
import Identity
import Nigh
import Presence

/// The input is taken as each of the daemon's files. What one of them accepts, it can store and read again.
enum StateFuzzing {
    static var seeds: [[UInt8]] {
        var choices = Switches.Choices()
        (choices.visibility, choices.isDetecting, choices.pauseEnd) = (.everyone, true, 100)
        choices.temporary = Switches.Timed(.friends, until: 50)
        let configuration = """
            [Nigh]
            Visibility=none # c
            ClearInterval=1,5 min
            Identifier="a b"
            Adapter=00:AA:00:00:00:01
            NearEdge=9 m
            PowerAtOneMetre=-60 dBm
            [Place a]
            Region=\(Scheme.service.text)/1
            """
        let calibrations = StoredCalibrations([PeerID(Scheme.service): 2.5])
        var (people, contact) = (StoredPeople(), Contact())
        let invitation = Invitation(of: NodeKey(), name: "a")
        (contact.label, contact.invitation, contact.isMuted) = ("b", invitation, true)
        (contact.address, contact.claim) = (Address(number: 1, isRandom: true), Claim(id: invitation.id, name: "c"))
        (people.name, people.contacts) = ("d", [invitation.id: contact])
        var places = StoredPlaces()
        places.places = [
            Place(name: "e", region: Region(Scheme.service, major: 2), visibility: .friends, notifies: true)
        ]
        let history = "nigh-history 1\nYg== 100 0 far 20.0\nYg== 100 60 near 7.5\n"
        return [
            people.text, history, StoredSlot(Slot(number: 7)).text, StoredIdentity().text, StoredChoices(choices).text,
            calibrations.text, configuration, places.text,
        ].map {
            Array($0.utf8)
        }
    }

    static func run(_ input: [UInt8]) -> Bool {
        let text = String(decoding: input, as: UTF8.self)
        func accepts<Stored: StoredFormat>(_: Stored.Type) -> Bool {
            guard let stored = try? Stored(text: text, file: "") else { return false }
            precondition((try? Stored(text: stored.text, file: "")) != nil)
            return true
        }
        let history = try? History(text: text, file: "")
        precondition(history.map { (try? History(text: $0.text, file: "")) != nil } ?? true)
        return [
            history != nil, accepts(StoredPeople.self), accepts(StoredSlot.self), accepts(StoredIdentity.self),
            accepts(StoredChoices.self), accepts(StoredPlaces.self), accepts(StoredMachine.self),
            accepts(StoredCalibrations.self),
            (try? Configuration(files: [INIFile(text: text, name: "")])) != nil,
        ].contains(true)
    }
}
