/// The bounds on every table, as the manual states them.
public enum Limits {
    public static let peers = 2_000
    public static let cachedAddresses = 20_000
    /// In an ID or a name.
    public static let textBytes = 128
    public static let subscribers = 256
    public static let friends = 500
    /// Friends and labelled peers together.
    public static let contacts = 2_000
    public static let encounters = 20_000
    public static let beacons = 2_000
    public static let places = 100
    /// For one client.
    public static let regions = 100
    /// Those that we open, and as many that others open. Few controllers hold more links.
    public static let channels = 7
    public static let channelMessageBytes = 16_384
}
