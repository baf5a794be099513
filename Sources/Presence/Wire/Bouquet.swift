/// The beacons of the Bouquet app.
public enum Bouquet {
    /// Its major is 0 until the toss, and then the winner's.
    public static let host = UUID128("837F674E-D162-411A-A571-40E91C3B2E67")!
    /// Its major is the guest's number, which is never 0.
    public static let guest = UUID128("E0A5C554-F991-4414-8585-26D89F330D43")!

    public static let waitingHost = Region(host, major: 0)
}
