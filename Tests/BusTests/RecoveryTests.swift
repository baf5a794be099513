import Linux
import Nigh
import Simulator
import Testing

/// bluetoothd, the adapter and the daemon itself come and go.
@Suite struct RecoveryTests {
    private func worldWithPhone() async throws -> (World, Handle) {
        let world = try await World.running()
        let phone = try await world.add(.phone)
        try await world.lists(phone.id)
        return (world, phone)
    }

    private func expectRecovery(of world: World, with phone: Handle) async throws {
        try await world.radioReaches("all is registered again") {
            $0.adapter?.registrar.invitation?.hadService == true && $0.adapter?.registrar.adverts.count == 2
        }
        try await world.move(phone, to: 9)
        try await world.lists(phone.id) { $0.range == .near }
        #expect(!world.log.contains("NIGH_EVENT=left"))
        #expect(try await world.radio(\.forbiddenCalls) == [])
    }

    @Test func bluetoothdCrashesAndItsAdapterComesLate() async throws {
        let (world, phone) = try await worldWithPhone()
        try await world.radio { $0.stopBluetoothd() }
        try await world.statusReaches("it is blind") { $0.state == .blind && !$0.isBluetoothAvailable && !$0.isOnAir }
        try await world.radio { try $0.startBluetoothd(withAdapter: false) }
        try await world.statusReaches("it says why") { $0.reason.contains("no Bluetooth adapter") }
        try await world.radio { $0.plugIn("hci0") }
        try await expectRecovery(of: world, with: phone)
        #expect(try await world.radio { $0.calls["GetManagedObjects"] } == 2)
    }

    @Test func theAdapterGoesInMidReadAndReturnsUnpoweredAsAnother() async throws {
        let (world, phone) = try await worldWithPhone()
        let slow = try await world.add(.phone) { $0.conduct = [.staysSilent, .answers] }
        try await world.radioReaches("a read is under way") { $0[slow].linkCount == 1 }
        try await world.radio {
            $0.unplug()
            $0.plugIn("hci1", isPowered: false)
        }
        try await world.statusReaches("it says why") { $0.reason.contains("switched off") }
        try await world.radio { $0.adapter!.isPowered = true }
        try await expectRecovery(of: world, with: phone)
        try await world.lists(slow.id)
    }

    @Test func aPowerCycleSilencesTheAdvertWithNoWord() async throws {
        let (world, phone) = try await worldWithPhone()
        try await world.radio {
            $0.adapter!.isPowered = false
            $0.adapter!.isPowered = true
        }
        try await expectRecovery(of: world, with: phone)
    }

    @Test func afterAResumeTheMouseComesFirst() async throws {
        let (world, phone) = try await worldWithPhone()
        try await world.radio { $0.setAsleep(true) }
        try await world.radioReaches("it has wound down") { !$0.isOnAir && !$0.adapter!.discovery.isScanning }
        let resumed = Clocks.uptime
        try await world.radio { $0.setAsleep(false) }
        try await expectRecovery(of: world, with: phone)
        #expect(try await world.radio { $0.adapter!.discovery.starts.first { $0 > resumed }! } - resumed > 3)
    }

    @Test func aKillInMidReadEndsOurLinkOnlyAndAStaleRSSIIsNoSighting() async throws {
        let (world, gone) = try await worldWithPhone()
        let mouse = try await world.add(.stranger)
        try await world.radio { $0.device(mouse).connect(isOutbound: true) }
        let slow = try await world.add(.node) { $0.conduct = [.staysSilent, .answers] }
        try await world.radioReaches("a read is under way") { $0[slow].linkCount == 1 }
        try await world.stopDaemon(by: .kill)
        try await world.radioReaches("our link is gone") { $0.openLinks == 0 }

        try await world.radio {
            $0[gone].metres = nil
            $0.device(gone).pretendToHear(rssi: -50)
        }
        try await world.startDaemon()
        try await world.lists(slow.id, where: \.isVerified)
        #expect(
            try await world.radio { standIn in standIn.dialled.count { $0 == standIn[gone].address.wireBytes } } == 1)
        #expect(try await world.radio { $0.device(mouse).isConnected })
    }

    @Test func refusedStopsAndStartsAreRetriedAndNeverCountAsListening() async throws {
        let (world, phone) = try await worldWithPhone()
        try await world.radio { $0.quirks.failures = ["StopDiscovery": 1, "StartDiscovery": 3] }
        try await until("it has said so") { world.log.contains("refuses to scan") }
        try await expectRecovery(of: world, with: phone)
        #expect(try await world.client.status().state == .running)
    }

    @Test func aScanThatGoesDeafRecoversAtTheNextBurst() async throws {
        let (world, phone) = try await worldWithPhone()
        try await world.radio { $0.adapter!.discovery.isStuck = true }
        try await expectRecovery(of: world, with: phone)
    }
}
