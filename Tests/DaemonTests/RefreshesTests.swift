import Presence
import Testing

@testable import BlueZ

@Suite struct RefreshesTests {
    private func confirmed() -> Refreshes {
        var refreshes = Refreshes()
        refreshes.confirm(at: 100)
        return refreshes
    }

    @Test(arguments: 0..<UInt64(50))
    func anAdvertMayGoExactlyWhenNoneIsQueued(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        var refreshes = confirmed()
        var (now, queued, nextDone): (Seconds, Int, Seconds) = (100, 0, 0)
        for _ in 0..<300 {
            now += .random(in: 0..<3, using: &random)
            if queued > 0 && now >= nextDone {
                refreshes.confirm(at: now)
                (queued, nextDone) = (queued - 1, now + .random(in: 0..<20, using: &random))
            } else if Int.random(in: 0..<12, using: &random) == 0 {
                refreshes.begin(at: now)
                if queued == 0 { nextDone = now + .random(in: 0..<20, using: &random) }
                queued += 1
            }
            #expect((refreshes.end <= now) == (queued == 0))
            #expect(refreshes.areOutstanding(at: now) == (queued > 0))
        }
    }

    @Test func aLostConfirmationDelaysOnlyOnce() {
        var refreshes = confirmed()
        refreshes.begin(at: 200)
        #expect(refreshes.end == 200 + Refreshes.longestSilence)
        refreshes.begin(at: 300)
        refreshes.confirm(at: 301)
        #expect(refreshes.end <= 301)
    }

    @Test func aControllerThatNeverConfirmsGetsAFixedTime() {
        var refreshes = Refreshes()
        refreshes.begin(at: 200)
        #expect(refreshes.end == 200 + Refreshes.guessedTime)
        #expect(!refreshes.areOutstanding(at: 200))
    }

    @Test func anAdapterThatIsSwitchedOffIsNotWaitedFor() {
        var refreshes = confirmed()
        refreshes.begin(at: 200)
        refreshes.expectNoConfirmations(at: 201)
        refreshes.begin(at: 202)
        #expect(refreshes.end == 202 + Refreshes.guessedTime)
    }
}
