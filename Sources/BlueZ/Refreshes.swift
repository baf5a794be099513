import Presence

/// The changes to one advert that bluetoothd may still be passing to the kernel. It uses freed memory, and can crash,
/// if the advert is withdrawn meanwhile.
struct Refreshes {
    /// A connection attempt by any program holds up the kernel's commands for as long as 20 s.
    static let longestSilence: Seconds = 25
    /// Where nothing will confirm a refresh, it gets as long as the kernel gives a command.
    static let guessedTime: Seconds = 2

    private var areConfirmed = false
    private var unconfirmed = 0
    private var lastProgress: Seconds = 0
    private var guessedEnd: Seconds = 0

    /// When the advert may be withdrawn, unless confirmations come sooner.
    var end: Seconds { max(guessedEnd, unconfirmed > 0 ? lastProgress + Self.longestSilence : 0) }

    func areOutstanding(at time: Seconds) -> Bool { unconfirmed > 0 && time < lastProgress + Self.longestSilence }

    mutating func begin(at time: Seconds) {
        guard areConfirmed else { return suspect(at: time) }
        if !areOutstanding(at: time) { (unconfirmed, lastProgress) = (0, time) }
        unconfirmed += 1
    }

    /// For one that may or may not have begun.
    mutating func suspect(at time: Seconds) { guessedEnd = time + Self.guessedTime }

    /// The first comes with the registration, on a controller that has extended adverts. Others never confirm.
    mutating func confirm(at time: Seconds) {
        (areConfirmed, unconfirmed, lastProgress) = (true, max(unconfirmed - 1, 0), time)
    }

    /// The kernel refuses them while the adapter is off, and bluetoothd does not pass that on.
    mutating func expectNoConfirmations(at time: Seconds) {
        if areOutstanding(at: time) { suspect(at: time) }
        (areConfirmed, unconfirmed) = (false, 0)
    }
}
