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
}
