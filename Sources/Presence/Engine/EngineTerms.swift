/// What the engine is told.
public enum Input: Sendable {
    case advert(Advert)
    /// An advert that carried this friend's token.
    case recognised(PeerID, Advert)
    case conditions(Conditions)
    case scanStarted
    case scanFailed
    case dialEnded(DialOutcome)
    /// A node connected to us and said who it is.
    case introduced(Address, Claim)
    /// The machine woke from sleep.
    case resumed
    /// An advert of ours cannot change until the scan stops.
    case makeWay
    /// `Engine.nextWake` has come.
    case wake
}

/// What the engine asks for.
public enum Action: Equatable, Sendable {
    /// Answer with `scanStarted` or `scanFailed`.
    case startScan
    /// Restart the running scan, so that the controller forgets which devices it has reported.
    case refreshScan
    case stopScan
    /// Answer with `dialEnded`.
    case dial(Address, DialPurpose)
    /// Drop the link, with no answer.
    case hangUp
    case announce(PeerChange, PeerReport)
    /// The second's report of a peer whose range did not change; only with `Settings.reportsAll`.
    case report(PeerReport)
    /// Only while `Conditions.isRecording`.
    case record(PeerID, Reading)
    /// Only while `Conditions.isRecording`.
    case recordListening(Bool)
    /// A beacon has arrived, or those present have had their second's range.
    case beaconsRanged
    /// In some region that is watched.
    case whereaboutsChanged
}

public enum DialPurpose: Equatable, Sendable {
    case readID
    /// A node with a tag can be asked for more than its ID.
    case tradeProofs
    /// Its outcome is not the engine's concern.
    case meet
    /// Trade proofs, and then keep the link for a client's channel.
    case openChannel(Tag)
}

/// What the user, the clients and the radio allow just now.
public struct Conditions: Equatable, Sendable {
    public var isDetecting = false
    public var hasRadio = false
    public var mayConnect = false
    public var wantsSpeed = false
    public var isAudioPlaying = false
    public var isRecording = false
    /// Nil while we are off the air, when nobody can dial us.
    public var ownTag: Tag?
    public var ownAdvertisingInterval: Seconds = 0
    public var ownAdvertsTakeTurns = false
    public var regions: Set<Region> = []
    /// These are dialled whatever `mayConnect` says, since a client asked for just that.
    public var channelTargets: [ChannelTarget] = []

    public init() {}

    public var canListen: Bool { isDetecting && hasRadio }
}

public struct Settings: Sendable {
    public var edges = RangeEdges.standard
    public var clearInterval: Seconds = 30
    public var reportsAll = false

    public init() {}
}
