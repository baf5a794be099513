import DBus
import Identity
import Nigh
import Presence
import Simulator
import Testing

/// Being seen and being read.
@Suite struct AdvertisingTests {
    @Test(arguments: [(66, false, 1280), (82, true, 200)])
    func theAdvertFollowsTheServiceAndStatusGivesItsTrueInterval(version: Int, isExtended: Bool, interval: Int)
        async throws
    {
        let world = try await World.running {
            ($0.quirks.blueZMinorVersion, $0.quirks.hasExtendedAdvertising) = (version, isExtended)
        }
        try await world.scans(1)
        try await world.radioReaches("its adverts are up") {
            $0.isOnAir && $0.adapter!.registrar.adverts.count == (isExtended ? 2 : 1)
        }
        let advert = try #require(try await world.radio { $0.adapter!.registrar.invitation })
        #expect(advert.hadService)
        #expect([advert.properties["MinInterval"], advert.properties["MaxInterval"]] == [.uint32(200), .uint32(200)])
        #expect(try await world.client.status().activity?.advertisingInterval == interval)
    }

    @Test func refusedAdvertsLeaveItScanningAndHonestUntilOneSucceeds() async throws {
        let world = try await World.running { $0.quirks.failures["RegisterAdvertisement"] = .max }
        try await world.lists(world.add(.phone).id)
        try await world.scans(2)
        let status = try await world.client.status()
        #expect(!status.isOnAir && status.onAirReason.contains("nobody can see this machine"))
        #expect(try await world.radio { $0.calls["RegisterAdvertisement"]! } < 12)
        try await world.radio { $0.quirks.failures = [:] }
        try await world.statusReaches("it is on the air", \.isOnAir)
    }

    @Test func anAdvertThatAVisitorSilencedComesBackOnce() async throws {
        let world = try await World.running()
        try await world.scans(1)
        let visitor = try await world.add(.stranger)
        try await world.radio { $0.device(visitor).connect(isOutbound: false) }
        try await world.radio {
            $0.quirks.failures["RegisterAdvertisement"] = 1
            $0.device(visitor).disconnect()
        }
        try await world.radioReaches("it is on the air", \.isOnAir)
        #expect(try await world.radio { $0.adapter!.registrar.adverts.values.count(where: \.isConnectable) } == 1)
        #expect(try await world.radio(\.forbiddenCalls) == [])
    }

    @Test func onlyAnUnpairedVisitorThatKeepsUsOffTheAirIsDropped() async throws {
        let world = try await World.running()
        try await world.scans(1)
        let (squatter, own) = (try await world.add(.stranger), try await world.add(.stranger))
        try await world.radio {
            $0.quirks.failures["RegisterAdvertisement"] = .max
            $0.device(own).isPaired = true
            for visitor in [own, squatter] { $0.device(visitor).connect(isOutbound: false) }
        }
        try await world.radioReaches("the squatter is dropped") { !$0.device(squatter).isConnected }
        #expect(try await world.radio { $0.device(own).isConnected })
    }

    @Test func theAdvertSaysLowEnergyOnlyAgainAfterTheAdapterWasDiscoverable() async throws {
        let world = try await World.running()
        try await world.radio { $0.adapter!.isDiscoverable = true }
        try await world.radioReaches("it says dual-mode") {
            $0.adapter!.registrar.invitation?.saysLowEnergyOnly == false
        }
        try await world.radio { $0.adapter!.isDiscoverable = false }
        try await world.radioReaches("it says LE only") { $0.adapter!.registrar.invitation?.saysLowEnergyOnly == true }
    }

    @Test func interleavedVisitorsEachGetTheirOwnProofAndOnlyTheChannelNotifies() async throws {
        let world = try await World.running()
        try await world.statusReaches("it is on the air", \.isOnAir)
        let (stays, leaves) = (try await world.add(.stranger), try await world.add(.stranger))
        func request(_ uuid: UUID128, by visitor: Handle, writing value: [UInt8]? = nil, offset: UInt16 = 0)
            async throws -> [UInt8]
        {
            try await world.radio(awaiting: {
                $0.adapter!.registrar.request(uuid, by: $0.device(visitor), writing: value, offset: offset, reply: $1)
            }).first?.bytes ?? []
        }
        let id = try await world.client.status().id
        #expect(try await request(Scheme.idCharacteristic, by: stays, offset: 22) == Array(id.utf8.dropFirst(22)))
        let first = try #require(Handshake(challenge: await request(Scheme.challengeCharacteristic, by: stays)))
        let second = try #require(Handshake(challenge: await request(Scheme.challengeCharacteristic, by: leaves)))
        _ = try await request(Scheme.challengeCharacteristic, by: stays, writing: first.greeting())
        await #expect(throws: BusError.self) { try await request(Scheme.proofCharacteristic, by: leaves) }
        _ = try await request(Scheme.challengeCharacteristic, by: leaves, writing: second.greeting())
        try await world.radio { $0.device(leaves).disconnect() }

        let proof = try await request(Scheme.proofCharacteristic, by: stays)
        let address = try await world.radio { $0.address }
        #expect(first.claim(in: proof, by: .answerer, at: address) == Claim(id: PeerID(id)!, isVerified: true))
        let flags = try await world.radio {
            $0.adapter!.registrar.characteristics.map { $0.properties["Flags"]?.strings }
        }
        #expect(flags == [["read"], ["read", "write"], ["read"], ["read", "write"], ["read", "write", "notify"]])
    }
}
