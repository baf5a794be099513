import Foundation
import Fuzzing

/// The last argument is the corpus, a folder named after its target.
private let corpus = URL(filePath: CommandLine.arguments.last!)
private let target = FuzzTarget(rawValue: corpus.lastPathComponent)!

@_cdecl("LLVMFuzzerInitialize")
public func plantSeeds() -> Int32 {
    for (number, seed) in target.seeds.enumerated() {
        do { try Data(seed).write(to: corpus.appending(path: "seed\(number)")) } catch { fatalError("\(error)") }
    }
    return 0
}

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
    _ = target.run(Array(UnsafeBufferPointer(start: start, count: count)))
    return 0
}
