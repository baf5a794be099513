import DBus
import Systemd

extension Bluetoothd {
    /// For a program that only wants to know whether there is a radio. It uses up the connection's loop.
    public static func firstAdapter(on connection: Connection) -> Result<Adapter, Unavailability> {
        let (bluetoothd, patience, loop) = (Bluetoothd(on: connection), Timer(on: connection.loop), connection.loop)
        bluetoothd.onChange = { [unowned bluetoothd] in if bluetoothd.isLoaded { loop.stop() } }
        patience.schedule(after: 5) { loop.stop() }
        _ = withExtendedLifetime(patience) { loop.run() }
        return bluetoothd.isLoaded ? bluetoothd.chooseAdapter(named: nil) : .failure(.noBluetoothd)
    }
}
