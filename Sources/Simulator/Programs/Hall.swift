import Arguments
import Linux
import Systemd

/// Many whole laptops, for benchmarks.
enum Hall {
    static let syntax = Syntax(
        "nigh-sim laptops", summary: "Run laptops that are all in range of the first, and print each one's bus and ID",
        options: [Option("count", value: "N", "How many; 2 if not given")])

    static func run(_ arguments: Arguments) throws -> Int32 {
        let count = try arguments.value("count", "a count up to 255") { UInt8($0).map(Int.init) } ?? 2
        let (loop, folder) = (try EventLoop(), try TemporaryFolder())
        loop.stopOnTermination()
        var laptops = try (0..<count).map { try SimulatedLaptop(in: "\(folder.path)/\($0)", number: $0, on: loop) }
        let standIns = laptops.compactMap(\.standIn)
        for other in standIns.dropFirst() {
            standIns[0].setDistance(to: other, metres: .random(in: 1...12, using: &other.air.random))
        }
        let timer = Timer(on: loop)
        func announce() {
            guard laptops.allSatisfy(\.isUp) else { return timer.schedule(after: 0.1, announce) }
            for laptop in laptops { Output.standard.note("\(laptop.busAddress) \(laptop.id)") }
        }
        announce()
        defer { withExtendedLifetime(folder) { laptops = [] } }
        return loop.run()
    }
}
