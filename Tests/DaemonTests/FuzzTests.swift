import Fuzzing
import Presence
import Testing

/// A quick run of each fuzz target. The targets trap when a rule is broken.
@Suite struct FuzzTests {
    @Test(arguments: FuzzTarget.allCases)
    func itsSeedsAreAcceptedAndTheirMutantsDoNoHarm(target: FuzzTarget) {
        var random = SeededRandom(seed: 1)
        for seed in target.seeds {
            #expect(target.run(seed))
            for _ in 1...150 {
                var mutant = seed
                mutant[.random(in: seed.indices, using: &random)] = .random(in: 0 ... .max, using: &random)
                _ = target.run(
                    .random(using: &random) ? mutant : mutant.dropLast(.random(in: seed.indices, using: &random)))
            }
        }
    }
}
