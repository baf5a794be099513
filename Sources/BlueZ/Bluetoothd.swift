import DBus
import Presence
import Systemd

/// A mirror of bluetoothd's objects, kept by one dump per bluetoothd life and a fixed set of match rules.
public final class Bluetoothd {
    /// An adapter, the audio state or bluetoothd itself changed.
    public var onChange: () -> Void = {}
    public var onAdvert: (Device) -> Void = { _ in }
    public var onLinkChange: (Device) -> Void = { _ in }
    /// bluetoothd came or went, and whatever was registered with it is gone.
    public var onRestart: () -> Void = {}

    /// False until bluetoothd has described itself, or is known to be absent.
    public private(set) var isLoaded = false
    public private(set) var adapters: [ObjectPath: Adapter] = [:]
    public private(set) var devices: [ObjectPath: Device] = [:]

    let service: RemoteService
    private(set) var characteristics: [ObjectPath: UUID128] = [:]
    var onGattChange: () -> Void = {}
    var ownAdverts: [Registration] = []
    private(set) var isLeaving = false

    /// bluetoothd drops a device 30 s after its last advert, so only a flood comes near this.
    private static let deviceLimit = 50_000

    private var playingTransports: Set<ObjectPath> = []
    private let retry: Timer
    private lazy var departure = Timer(on: service.connection.loop)

    public init(on connection: Connection) {
        let changes = [Names.device, Names.adapter, Names.advertisingManager, Names.mediaTransport]
        service = RemoteService(
            Names.service,
            signals: ["interface='\(Standard.objectManager)'"]
                + changes.map { "member='PropertiesChanged',arg0='\($0)'" },
            on: connection)
        retry = Timer(on: connection.loop)
        service.onOwnerChange = { [unowned self] in restart() }
        service.onSignal = { [unowned self] in receive($0) }
        connection.objects.gate = { [weak service] call, proceed in
            call.sender == service?.owner
                ? proceed() : call.fail(.standard("AccessDenied", "Only bluetoothd may call."))
        }
    }

    public var ownAdvertCount: Int { ownAdverts.count(where: \.isActive) }
    public var isAudioPlaying: Bool { !playingTransports.isEmpty }

    /// The first usable adapter, of all or of those with this name or address. One in use is kept while it lasts.
    public func chooseAdapter(named wanted: String?, keeping current: ObjectPath? = nil) -> Result<
        Adapter, Unavailability
    > {
        guard service.owner != nil else { return .failure(.noBluetoothd) }
        let matching = adapters.values.sorted { $0.index < $1.index }
            .filter { wanted == nil || wanted == $0.name || wanted == $0.address?.text }
        let usable = matching.filter(\.isUsable)
        if let chosen = usable.first(where: { $0.path == current }) ?? usable.first { return .success(chosen) }
        guard !matching.isEmpty else { return .failure(.noAdapter(named: wanted)) }
        guard !matching.allSatisfy(\.isPowered) else { return .failure(.noLowEnergy) }
        return .failure(matching.contains(where: \.isBlocked) ? .blocked : .poweredOff)
    }

    public func path(of address: Address, on adapter: Adapter) -> ObjectPath? {
        devices.first { $0.value.address.wireBytes == address.wireBytes && $0.value.adapter == adapter.path }?.key
    }

    /// Leaves our adverts alone from now on, and calls back once it is safe to leave the bus, which withdraws them.
    public func prepareToLeave(then leave: @escaping () -> Void) {
        isLeaving = true
        guard service.connection.isConnected, !ownAdverts.allSatisfy(\.isAtRest) else { return leave() }
        departure.schedule(after: 0.02) { [unowned self] in prepareToLeave(then: leave) }
    }

    /// Ends every link to the device, on both bearers.
    public func disconnect(_ device: ObjectPath) { service.call(device, Names.device, "Disconnect") }

    private func restart() {
        (adapters, devices, characteristics, playingTransports) = ([:], [:], [:], [])
        isLoaded = service.owner == nil
        onRestart()
        onChange()
        load()
    }

    private func load() {
        retry.cancel()
        service.call("/", Standard.objectManager, "GetManagedObjects") { [unowned self] result in
            guard let objects = try? result.get().first else {
                return retry.schedule(after: 1) { [unowned self] in load() }
            }
            for (path, interfaces) in objects.entries { add(path.path ?? "/", interfaces) }
            isLoaded = true
            onChange()
        }
    }

    private func receive(_ signal: Message) {
        guard isLoaded else { return }
        let arguments = signal.arguments
        guard arguments.count >= 2 else { return }
        if let interface = arguments[0].string, let properties = arguments[1].properties {
            return change(signal.path, interface, properties)
        }
        guard let path = arguments[0].path else { return }
        guard signal.member == "InterfacesAdded" else { return remove(path, arguments[1].strings) }
        add(path, arguments[1])
    }

    private func add(_ path: ObjectPath, _ interfaces: Value) {
        for (name, value) in interfaces.entries {
            guard let interface = name.string, let properties = value.properties else { continue }
            switch interface {
            case Names.device where devices.count < Self.deviceLimit:
                devices[path] = Device(properties)
                // An RSSI in the first dump may be half a minute old, so it is no sighting.
                if isLoaded, let device = devices[path] { announce(device, properties, wasConnected: false) }
            case Names.characteristic:
                characteristics[path] = properties["UUID"]?.string.flatMap(UUID128.init)
                onGattChange()
            case Names.adapter, Names.advertisingManager, Names.gattManager, Names.monitorManager:
                adapters[path, default: Adapter(path: path)].interfaces[interface] = properties
                if isLoaded { onChange() }
            case Names.mediaTransport: change(path, interface, properties)
            default: break
            }
        }
    }

    private func change(_ path: ObjectPath, _ interface: String, _ properties: Properties) {
        switch interface {
        case Names.device:
            guard let index = devices.index(forKey: path) else { return }
            let wasConnected = devices.values[index].isConnected
            devices.values[index].update(properties)
            announce(devices.values[index], properties, wasConnected: wasConnected)
        case Names.mediaTransport:
            guard let state = properties["State"]?.string else { return }
            if state == "idle" { playingTransports.remove(path) } else { playingTransports.insert(path) }
            if isLoaded { onChange() }
        default:
            for advert in ownAdverts { advert.adapterChanged(path, properties) }
            adapters[path]?.interfaces[interface]?.merge(properties) { _, new in new }
            onChange()
        }
    }

    private func announce(_ device: Device, _ changed: Properties, wasConnected: Bool) {
        if changed["RSSI"] != nil { onAdvert(device) }
        if device.isConnected != wasConnected {
            onLinkChange(device)
            onGattChange()
        }
    }

    private func remove(_ path: ObjectPath, _ interfaces: [String]) {
        if interfaces.contains(Names.characteristic) { characteristics[path] = nil }
        if interfaces.contains(Names.device) {
            change(path, Names.device, ["Connected": .bool(false)])
            devices[path] = nil
        }
        if interfaces.contains(Names.mediaTransport) { change(path, Names.mediaTransport, ["State": .string("idle")]) }
        guard adapters[path] != nil else { return }
        for interface in interfaces { adapters[path]?.interfaces[interface] = nil }
        if interfaces.contains(Names.adapter) {
            adapters[path] = nil
            devices = devices.filter { !$0.key.isBelow(path) }
            characteristics = characteristics.filter { !$0.key.isBelow(path) }
        }
        onChange()
    }
}
