/// The bounds on every table, as the manual states them.
public enum Limits {
    public static let peers = 2_000
    public static let cachedAddresses = 20_000
    /// In an ID or a name.
    public static let textBytes = 128
    public static let subscribers = 256
}
