import Arguments
import Linux
import Systemd

/// A standing crowd on a private bus, for benchmarks.
enum Crowd {
    static let syntax = Syntax(
        "nigh-sim crowd", summary: "Serve a stand-in BlueZ and a crowd on the bus DIR/bus, until stopped",
        options: [
            Option("dir", value: "DIR", "The folder to give to nighd --simulated-radio"),
            Option("peers", value: "N", "Phones that run the scheme"),
            Option("strangers", value: "N", "Other devices"), Option("nodes", "Make the peers Nigh nodes"),
        ])

    static func run(_ arguments: Arguments) throws -> Int32 {
        func count(_ option: String) throws(UsageError) -> Int {
            try arguments.value(option, "a count") { UInt16($0).map(Int.init) } ?? 0
        }
        guard let folder = arguments["dir"] else { throw UsageError("--dir is missing. Usage: \(syntax.usage)") }
        let kinds =
            try [Gadget.Kind](repeating: arguments.has("nodes") ? .node : .phone, count: count("peers"))
            + repeatElement(.stranger, count: count("strangers"))
        let loop = try EventLoop()
        loop.stopOnTermination()
        let bus = try PrivateBus(in: folder)
        let standIn = try StandIn(on: loop, busAddress: bus.address, folder: folder)
        for kind in kinds { standIn.air.add(kind, metres: .random(in: 1...20, using: &standIn.air.random)) }
        try standIn.startBluetoothd { Output.standard.note("ready") }
        return withExtendedLifetime((bus, standIn)) { loop.run() }
    }
}
