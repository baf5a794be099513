import Arguments
import Linux
import Presence

/// The figures that come from the virtual clock. They are the same on every machine, so a miss fails the run.
struct Bench {
    static let syntax = Syntax(
        "nigh-sim bench", summary: "Measure crowds on a virtual clock, and print a Markdown table")

    private static let settings: [(interval: Seconds, sendsFrames: Bool)] = [(0.2, true), (1.28, true), (0.2, false)]

    private var hasMissed = false

    static func run(_: Arguments) -> Int32 {
        var bench = Bench()
        Output.standard.note("| Measure | Target | 200 ms, extended | 1280 ms, extended | 200 ms, legacy |")
        Output.standard.note("| --- | --- | --- | --- | --- |")
        bench.measureListing()
        bench.measureFriends()
        bench.measureToss()
        bench.measureSteadiness()
        bench.measureWeek()
        return bench.hasMissed ? 1 : 0
    }

    private mutating func measureListing() {
        for (isFast, pace, target) in [(true, "`fast`", 5.0), (false, "idle", 15)] {
            row("A room of 50 nodes, all listed, \(pace), worst of 20", "\(Int(target)) s") {
                Self.worstTime(of: $0, runs: 20, target: target) { $0.timeToList(nodes: 50, fast: isFast) }
            }
        }
        row("40 idle nodes started together, all verified", "600 s; 1 link a pair") { trials in
            let (time, links, departures) = trials.verification(among: 40)
            let text = "\(Self.text(time)); \(links) a pair at most; \(departures) false departures"
            return (text, time ?? .infinity <= 600 && links == 1)
        }
    }

    /// The model of the tokens' advert is that of an extended controller.
    private mutating func measureFriends() {
        for (count, target) in [(5, nil), (30, 15), (500, nil)] as [(Int, Seconds?)] {
            row(
                "Two idle people with \(count) friends each find each other, median and worst of 41",
                target.map { "\(Int($0)) s" } ?? ""
            ) { trials in
                guard trials.sendsFrames else { return ("", true) }
                let times = Self.times(of: trials, runs: 41) { $0.timeToFindFriend(among: count) }
                return ("\(Self.text(times[20])), \(Self.text(times[40]))", times[40] <= target ?? .infinity)
            }
        }
    }

    private mutating func measureToss() {
        row("A toss to 100 guests, 20% loss: half and all see the result, worst of 5", "1 s, 3 s; 1 winner") { trials in
            let runs = (1...5).map { (seed: UInt64) in
                var seeded = trials
                seeded.seed = seed
                return seeded.toss(guests: 100)
            }
            let (half, all) = (runs.map { $0.times[49] }.max() ?? 0, runs.map { $0.times[99] }.max() ?? 0)
            let winners = Set(runs.map(\.winners)).sorted()
            return (
                "\(Self.text(half)), \(Self.text(all)); \(winners.map(String.init).joined(separator: " or ")) winner",
                half <= 1 && all <= 3 && winners == [1]
            )
        }
    }

    private mutating func measureSteadiness() {
        row("30 s windows with a reading, worst of 50 peers, 20% loss, idle, 6 h", "99.9%") { trials in
            let share = trials.coverage(among: 50, for: 6 * 3600)
            return ("\((share * 100).rounded(toPlaces: 2))%", share >= 0.999)
        }
        for (filters, remark) in [(false, ""), (true, ", controller filters duplicates")] {
            row("A departure noticed, idle\(remark), worst of 100", "30 s") {
                Self.worstTime(of: $0, runs: 100, target: 30) { $0.timeToNoticeDeparture(filtersDuplicates: filters) }
            }
        }
    }

    private mutating func measureWeek() {
        var megabytes: [Double] = []
        let (departures, present) = Trials().longStay(peers: 50, passersBy: 20_000, hours: 7 * 24) { _ in
            megabytes.append(ThisProcess.residentMegabytes)
        }
        let growth = (megabytes[megabytes.count - 1] - megabytes[23]).rounded(toPlaces: 1)
        hasMissed = hasMissed || departures > 0 || present != 50 || growth > 1
        Output.standard.note(
            "| A week with 50 peers and 20,000 passing addresses | none false; flat | "
                + "\(departures) false departures; \(growth) MB more than after the first day | | |")
    }

    /// The target holds for the first setting alone.
    private mutating func row(_ title: String, _ target: String, _ measure: (Trials) -> (text: String, isMet: Bool)) {
        let results = Self.settings.map { setting in
            var trials = Trials()
            (trials.interval, trials.sendsFrames) = setting
            return measure(trials)
        }
        hasMissed = hasMissed || !results[0].isMet
        Output.standard.note("| \(([title, target] + results.map(\.text)).joined(separator: " | ")) |")
    }

    private static func worstTime(of trials: Trials, runs: UInt64, target: Seconds, _ measure: (Trials) -> Seconds?)
        -> (String, Bool)
    {
        let worst = times(of: trials, runs: runs, measure).last ?? .infinity
        return (text(worst), worst <= target)
    }

    /// In order of size.
    private static func times(of trials: Trials, runs: UInt64, _ measure: (Trials) -> Seconds?) -> [Seconds] {
        var seeded = trials
        return (1...runs).map { seed in
            seeded.seed = seed
            return measure(seeded) ?? .infinity
        }.sorted()
    }

    private static func text(_ time: Seconds?) -> String {
        time.flatMap { $0.isFinite ? "\($0.rounded(toPlaces: 1)) s" : nil } ?? "never"
    }
}
