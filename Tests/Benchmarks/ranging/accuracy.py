"""How right and how steady the answers are."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby, pairwise
from statistics import fmean

from contract import Report, Scores, zone_of
from plan import Plan
from recordings import Trace

CONTACT_M = 2.0  # the AUC asks "is it within this distance?"
MIN_M, MAX_M = 0.05, 100.0  # estimates are clamped to this range
WARM_UP_S = 10  # zone changes before this are not flaps

Runs = dict[Trace, list[Report]]


def distances(reports: Iterable[Report]) -> list[float]:
    """Unknown repeats the last distance (MAX_M at first), so abstaining gains nothing."""
    result, last = [], MAX_M
    for metres, _ in reports:
        last = last if metres is None else min(max(metres, MIN_M), MAX_M)
        result.append(last)
    return result


def weights(traces: Iterable[Trace]) -> dict[Trace, float]:
    """Weight of one second: sources count equally, and so do a source's traces."""
    traces = list(traces)
    sizes = Counter(t.source for t in traces)
    return {t: 1 / (len(sizes) * sizes[t.source] * len(t.truth)) for t in traces}


def quantiles(weighted: Iterable[tuple[float, float]], *shares: float) -> list[float]:
    ordered = sorted(weighted)
    total, running, result = sum(w for _, w in ordered), 0.0, list[float]()
    for value, weight in ordered:
        running += weight
        while len(result) < len(shares) and running >= shares[len(result)] * total:
            result.append(value)
    return result


def auc(samples: Iterable[tuple[float, float, float]]) -> float:
    """Chance that a second within CONTACT_M is reported closer than one beyond it."""
    inside = outside = area = 0.0
    for _, tied in groupby(sorted(samples), key=lambda s: s[0]):
        mass = [0.0, 0.0]
        for _, truth, weight in tied:
            mass[truth > CONTACT_M] += weight
        area += mass[1] * (inside + mass[0] / 2)
        inside, outside = inside + mass[0], outside + mass[1]
    return area / (inside * outside) if inside and outside else math.nan


def accuracy(runs: Runs, plan: Plan) -> Scores:
    def samples(traces: list[Trace]) -> list[tuple[float, float, float]]:
        return [
            (estimate, truth, weight)
            for trace, weight in weights(traces).items()
            for estimate, truth in zip(distances(runs[trace]), trace.truth, strict=True)
        ]

    static = samples(plan.static)
    scores = {"auc": auc(static)}
    scores["ln50"], scores["ln90"] = quantiles(((abs(math.log(e / d)), w) for e, d, w in static), 0.5, 0.9)
    scores["m50"], scores["m90"] = quantiles(((abs(e - d), w) for e, d, w in static), 0.5, 0.9)
    if walking := samples(plan.moving):
        errors = ((abs(math.log(e / d)), w) for e, d, w in walking)
        scores["walk50"], scores["walk90"] = quantiles(errors, 0.5, 0.9)
    right: dict[str, float] = defaultdict(float)
    total: dict[str, float] = defaultdict(float)
    flaps = jitter = 0.0
    for trace, weight in weights(plan.static).items():
        zones, true_zone = [zone for _, zone in runs[trace]], zone_of(trace.truth[0])
        right[true_zone] += weight * zones.count(true_zone)
        total[true_zone] += weight * len(zones)
        changes = [a != b for a, b in pairwise(zones[WARM_UP_S:])]
        flaps += weight * len(zones) * 60 * fmean(changes)
        moves = [abs(math.log(b / a)) for a, b in pairwise(distances(runs[trace])[WARM_UP_S:])]
        jitter += weight * len(zones) * fmean(moves)
    return scores | {"zone": fmean(right[z] / total[z] for z in total), "flaps": flaps, "jitter": jitter}


def both_ways(raw: Runs, calibrated: Runs, plan: Plan) -> Scores:
    modes = {"raw": raw, "cal": calibrated}
    return {f"{m}.{key}": v for m, runs in modes.items() for key, v in accuracy(runs, plan).items()}
