/// BlueZ's names on the bus.
public enum Names {
    public static let service = "org.bluez"
    public static let adapter = "org.bluez.Adapter1"
    public static let device = "org.bluez.Device1"
    public static let advertisement = "org.bluez.LEAdvertisement1"
    public static let advertisingManager = "org.bluez.LEAdvertisingManager1"
    public static let monitorManager = "org.bluez.AdvertisementMonitorManager1"
    public static let gattManager = "org.bluez.GattManager1"
    public static let gattService = "org.bluez.GattService1"
    public static let characteristic = "org.bluez.GattCharacteristic1"
    public static let mediaTransport = "org.bluez.MediaTransport1"
}
