"""Plays the plan to one algorithm and gathers its scores."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from statistics import fmean, median

from accuracy import both_ways
from calibration import calibrate
from contract import GONE, Packet, Ranger, Report, Scores
from plan import Plan
from recordings import SILENCE_S, shifted, spliced
from timing import HOLD_S, STEP_LIMIT_S, notice_time, settle_times


def score(ranger: Ranger, plan: Plan, jobs: int = 1) -> Scores:
    traces = plan.static + plan.moving
    with ThreadPoolExecutor(jobs) as pool:

        def play(inputs: Iterable[Sequence[Packet]]) -> list[list[Report]]:
            return list(pool.map(lambda packets: list(ranger(packets)), inputs))

        found = pool.map(lambda trace: calibrate(ranger, trace), plan.calibration.values())
        offset = dict(zip(plan.calibration, found, strict=True))
        raw = dict(zip(traces, play(t.packets for t in traces), strict=True))
        fixed = dict(zip(traces, play(shifted(t.packets, offset[t.session]) for t in traces), strict=True))
        stepped = play(
            shifted(spliced(s.before, s.at_s, s.after, 0, STEP_LIMIT_S + HOLD_S), offset[s.before.session])
            for s in plan.steps
        )
        cuts = [(trace, 25 + 7 * i % 19) for i, trace in enumerate(plan.static[::6])]
        left = play(spliced(trace, cut, trace, SILENCE_S, 1) for trace, cut in cuts)

    scores = both_ways(raw, fixed, plan)
    if times := [settle_times(s, reports, fixed) for s, reports in zip(plan.steps, stepped, strict=True)]:
        for name, values in zip(("dist", "zone"), zip(*times, strict=True), strict=True):
            scores[f"step.{name}50"], scores[f"step.{name}_mean"] = median(values), fmean(values)
            scores[f"step.{name}_missed"] = values.count(STEP_LIMIT_S) / len(values)
    drops = sum(a != GONE and b == GONE for reports in raw.values() for a, b in pairwise(reports))
    present_s = sum(len(t.truth) for t in traces)
    scores["leave.false_per_h"] = 3600 * drops / present_s
    scores["leave.unknown_pct"] = 100 * sum(reports.count(GONE) for reports in raw.values()) / present_s
    scores["leave.notice_s"] = median(notice_time(r, cut) for (_, cut), r in zip(cuts, left, strict=True))
    return scores
