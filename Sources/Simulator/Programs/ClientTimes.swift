import Arguments
import Linux
import Nigh

/// The Swift client's side of the benchmark of calls.
enum ClientTimes {
    static let syntax = Syntax(
        "nigh-sim time-client", summary: "Print the Swift client's median milliseconds for each query of NIGH_BUS")

    private static let runs = 7

    static func run(_: Arguments) throws -> Int32 {
        runToExit {
            do { try await timeQueries(of: NighClient()) } catch {
                Output.error.note("\(error)")
                return 1
            }
            return 0
        }
    }

    private static func timeQueries(of client: NighClient) async throws {
        let queries: [(String, () async throws -> Any)] = [
            ("NighClient()", { try await NighClient() }), ("status()", client.status),
            ("foundDevices()", client.foundDevices), ("peers()", client.peers), ("people()", client.people),
            ("history()", { try await client.history() }), ("places()", client.places),
            ("events(), to the first", { try await client.events().first { _ in true } as Any }),
        ]
        for (name, query) in queries {
            var times: [Double] = []
            for _ in 0..<runs {
                let start = Clocks.uptime
                _ = try await query()
                times.append(Clocks.uptime - start)
            }
            try Output.standard.write("\(name)\t\(1000 * times.sorted()[runs / 2])\n")
        }
    }
}
