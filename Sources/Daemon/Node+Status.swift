import Linux
import Nigh
import Presence

/// The node's condition, in words for the user.
extension Node {
    var status: Status {
        var status = Status()
        (status.id, status.name) = (credentials.id.text, people.contacts.stored.name)
        (status.visibility, status.chosenVisibility) = (switches.visibility, switches.chosen)
        status.isDetecting = switches.isDetecting
        status.isBluetoothAvailable = radio.adapter != nil
        status.isOnAir = isOnAir
        (status.state, status.reason) = listeningState
        status.onAirReason =
            onAirReason + (beacons.clients.isEmpty ? "" : " A program sends a beacon.") + (fallbackNotice ?? "")
        status.isTransmitting = beacons.isOnAir
        status.beaconFailure = beacons.failure.map {
            "Bluetooth refuses to send the beacon (\($0)). Nigh keeps trying."
        }
        return status
    }

    var activity: Status.Activity {
        let (engine, now) = (detector.engine, Clocks.uptime)
        var activity = Status.Activity()
        activity.scanDuty = engine.duty(at: now).rounded(toPlaces: 3)
        activity.advertisingInterval = Int(((radio.advertisingInterval ?? 0) * 1000).rounded())
        guard listeningState.0 == .running else { return activity }
        activity.scanReason =
            engine.conditions.isAudioPlaying
            ? "Scanning less while Bluetooth audio plays."
            : engine.conditions.wantsSpeed ? "A client asked for speed." : "Idle."
        // A stuck controller and an empty room look the same, so this is a remark and not a state.
        if engine.silence(at: now) > 60 {
            activity.scanReason +=
                " No device of any kind was heard in the last \(String(duration: engine.silence(at: now))) of scanning."
        }
        return activity
    }

    private var listeningState: (Status.State, String) {
        if let pauseNotice { return (.stopped, pauseNotice) }
        guard switches.isDetecting else {
            return (.stopped, "Detecting is off. To see who is near, run: nighctl start")
        }
        if let absence = radio.absence { return (.blind, absence.description) }
        if detector.engine.isScanFailing, let error = detector.scanError {
            return (.blind, "Bluetooth refuses to scan (\(error)). Nigh keeps trying; see: nighctl doctor")
        }
        guard !detector.engine.peers.isOverflowing else {
            return (.running, "More than \(Limits.peers) peers are near, and the rest are not listed.")
        }
        return (.running, "Listening for peers.")
    }

    private var isOnAir: Bool {
        switches.visibility == .friends ? tokens.registration.isActive : broadcaster.tag != nil
    }

    private var onAirReason: String {
        let isPrivate = switches.visibility == .friends
        guard switches.visibility != .none else {
            return beacons.clients.isEmpty ? "Nothing is sent." : "The ID is not sent."
        }
        if let absence = radio.absence { return absence.description }
        if isPrivate, let obstacle = credentials.canProve ? tokens.obstacle : Self.overrideNotice { return obstacle }
        if let failure = isPrivate ? tokens.registration.failure?.description : broadcaster.failure {
            return "Bluetooth refuses to advertise (\(failure)), so nobody can see this machine. Nigh keeps trying."
        }
        return isOnAir ? isPrivate ? "Visible to friends only." : "Visible to everyone." : "Going on the air."
    }

    private var fallbackNotice: String? {
        guard let end = switches.choices.temporary?.end, !switches.isPaused else { return nil }
        var later = switches
        later.expire(at: end)
        return " At \(clockTime(at: end)) the visibility goes back to \(later.visibility)."
    }

    private var pauseNotice: String? {
        switches.choices.pauseEnd.map { "Paused until \(clockTime(at: $0)). To end it, run: nighctl start" }
    }

    private func clockTime(at uptime: Seconds) -> String {
        let delay = uptime - Clocks.uptime
        return Clocks.format(Clocks.wall + delay, as: delay < 12 * 3600 ? "%H:%M" : "%F %H:%M")
    }
}
