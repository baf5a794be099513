import DBus
import Nigh
import Simulator
import Testing

/// Scanning and reading, beside the user's other devices.
@Suite struct FindingTests {
    @Test func everyKindOfPeerIsReadOnceWithNoHelpFromBluetoothd() async throws {
        let world = try await World.running { ($0.quirks.blueZMinorVersion, $0.quirks.filtersDuplicates) = (87, true) }
        try await world.statusReaches("it is on the air", \.isOnAir)
        var gadgets: [Handle] = []
        for kind in [Gadget.Kind.phone, .backgroundPhone, .node, .oldNode, .lookalike, .stranger] {
            gadgets.append(try await world.add(kind))
        }
        for (peer, isNode) in zip(gadgets, [false, false, true, true]) {
            try await world.lists(peer.id) { $0.isVerified == isNode }
        }
        try await world.scans(2)
        #expect(try await world.radio { $0.air.gadgets.map(\.linkCount) } == [1, 1, 1, 1, 1, 0])
        #expect(try await world.radio(\.forbiddenCalls) == [])
        #expect(try await world.radio { $0.adapter!.discovery.lastFilter["Transport"] } == .string("le"))
        let introductions = try await world.radio { $0.air.gadgets[2].introductions }
        #expect(try await introductions.filter(\.isVerified).map(\.id.text) == [world.client.status().id])
    }

    @Test func troubledPeersAreTriedOneAtATime() async throws {
        let world = try await World.running()
        var phones: [Handle] = []
        let scripts: [[Gadget.Conduct]] = [
            [.aborts, .aborts, .answers], [.lacksService, .answers], [.answers], [.staysSilent],
        ]
        for script in scripts { phones.append(try await world.add(.phone) { $0.conduct = script }) }
        for phone in phones.dropLast() { try await world.lists(phone.id) }
        try await world.radioReaches("the silent one is given up on") {
            $0.air.gadgets[3].linkCount > 0 && $0.openLinks == 0
        }
        #expect(try await world.radio(\.mostLinksAtOnce) == 1)
    }

    @Test func theUsersOwnDevicesAreReadAndLeftAloneToTheEnd() async throws {
        let world = try await World.running()
        let (tethered, pairing) = (
            try await world.add(.oldNode, metres: nil),
            try await world.add(.phone) { $0.conduct = [.staysSilent, .answers] }
        )
        try await world.radio {
            $0.device(tethered).isPaired = true
            $0.device(tethered).connect(isOutbound: true)
            $0[tethered].metres = 2
        }
        try await world.radioReaches("a read is under way") { $0[pairing].linkCount == 1 }
        try await world.radio { $0.device(pairing).isPaired = true }
        try await world.lists(tethered.id, where: \.isVerified)
        try await world.lists(pairing.id)
        try await world.stopDaemon()
        #expect(try await world.radio(\.forbiddenCalls) == [])
        #expect(try await world.radio { $0[tethered].linkCount } == 1)
    }

    @Test func audioSlowsTheScansAndStatusSaysSo() async throws {
        let world = try await World.running()
        try await world.radio { $0.adapter!.setAudio(isPlaying: true) }
        try await world.statusReaches("it yields") { $0.activity?.scanReason.contains("audio") == true }
        try await world.scans(2)
        let starts = try await world.radio { Array($0.adapter!.discovery.starts.suffix(2)) }
        #expect(starts[1] - starts[0] > 9)
        try await world.radio { $0.adapter!.setAudio(isPlaying: false) }
        try await world.statusReaches("it is fast again") { $0.activity?.scanReason.contains("speed") == true }
    }
}
