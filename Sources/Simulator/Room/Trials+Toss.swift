import Presence
import Toss

extension Trials {
    /// Guests gather with a fifth of all packets lost, and half of them on controllers that filter duplicates. Gives
    /// each one's time from the throw to the result, in order, and how many won. With `sharedNumber` all have one.
    package func toss(guests count: Int, sharedNumber: UInt16? = nil) -> (times: [Seconds], winners: Int) {
        let room = Room(seed: seed)
        room.air.loss = 0.2
        func addLaptop(watching regions: [Region]) -> Laptop {
            room.advance(by: .random(in: 0...0.1, using: &room.air.random))
            let laptop = room.addLaptop(.privateNode, metres: .random(in: 1...12, using: &room.air.random), fast: true)
            laptop.gadget.interval = interval
            room.change(laptop) { ($0.regions, $0.ownAdvertisingInterval) = (Set(regions), interval) }
            return laptop
        }
        var guests = (1...count).map { number in
            let guest =
                sharedNumber.map { TossGuest(number: $0, tieBreak: 0x8000 + UInt16(number)) }
                ?? TossGuest(using: &room.air.random)
            let laptop = addLaptop(watching: guest.regions)
            laptop.filtersDuplicates = number.isMultiple(of: 2)
            return (guest: guest, laptop: laptop, decided: Seconds?.none)
        }
        func follow() {
            for index in guests.indices where guests[index].laptop.takeBeaconNews() {
                guard
                    guests[index].guest.take(
                        guests[index].laptop.engine.beacons.present.map { ($0.frame.id, $0.lastHeard) })
                else { continue }
                room.air.setBeacon(guests[index].guest.beacon, of: guests[index].laptop.gadget)
                guests[index].decided = [.won, .lost].contains(guests[index].guest.phase) ? room.time : nil
            }
        }
        var host = TossHost()
        let hostLaptop = addLaptop(watching: [Region(Bouquet.guest)])
        room.air.setBeacon(host.beacon, of: hostLaptop.gadget)
        func wait(atMost limit: Seconds, until condition: () -> Bool) {
            room.advance(atMost: limit) {
                follow()
                return condition()
            }
        }
        wait(atMost: 120) { hostLaptop.engine.beacons.present.count == count }
        wait(atMost: .random(in: 0...5, using: &room.air.random)) { false }
        let start = room.time
        _ = try? host.toss(among: hostLaptop.engine.beacons.present.map(\.frame.id), at: start, using: &room.air.random)
        // As in the lab, a changed advert goes out at once, but on a legacy controller only after a whole interval.
        room.air.setBeacon(host.beacon, of: hostLaptop.gadget, notBefore: start + 0.1 + (sendsFrames ? 0 : interval))
        wait(atMost: 30) { guests.allSatisfy { $0.decided != nil } }
        return (guests.map { ($0.decided ?? .infinity) - start }.sorted(), guests.count { $0.guest.phase == .won })
    }
}
