"""A yardstick that is allowed to see the truth."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

from accuracy import Runs, both_ways, weights
from contract import Scores, ranged
from plan import Plan
from recordings import Trace


def oracle(plan: Plan) -> Scores:
    """Cheats: sees the whole trace and fits ln(distance) to the scored truth itself.

    Uncalibrated it fits one line to RSSI less TX power and one to traces without
    TX power; calibrated, one line per session. Walks use a centred 7 s mean and
    their own fits. A yardstick for signal level as evidence, not a proven bound.
    """
    weight = weights(plan.static) | weights(plan.moving)
    power = {t: next((p[2] for p in t.packets if p[2] is not None), None) for t in weight}
    levels = {t: [t.level] * len(t.truth) for t in plan.static}
    for trace in plan.moving:
        levels[trace] = [
            fmean([rssi for t, rssi, _ in trace.packets if abs(t - now) <= 3.5] or [trace.level])
            for now in range(1, len(trace.truth) + 1)
        ]

    def fitted(group_of: Callable[[Trace], object], less_power: bool) -> Runs:
        groups: dict[object, list[Trace]] = defaultdict(list)
        for trace in weight:
            groups[trace.moving, group_of(trace)].append(trace)
        runs: Runs = {}
        for members in groups.values():
            xs = {t: [x - less_power * (power[t] or 0) for x in levels[t]] for t in members}
            points = [(x, math.log(d), weight[t]) for t in members for x, d in zip(xs[t], t.truth, strict=True)]
            mass = [w for _, _, w in points]
            mean_x, mean_y = (fmean([p[axis] for p in points], mass) for axis in (0, 1))
            spread = sum(w * (x - mean_x) ** 2 for x, _, w in points)
            slope = sum(w * (x - mean_x) * (y - mean_y) for x, y, w in points) / max(spread, 1e-12)
            runs |= {t: [ranged(math.exp(mean_y + slope * (x - mean_x))) for x in xs[t]] for t in members}
        return runs

    return both_ways(fitted(lambda t: power[t] is None, True), fitted(lambda t: t.session, False), plan)
