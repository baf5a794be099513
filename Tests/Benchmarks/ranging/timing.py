"""How soon the answers follow a move or a departure."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import median, mode

from accuracy import Runs, distances
from contract import GONE, ZONES, Report
from plan import Step
from recordings import SILENCE_S

STEP_LIMIT_S, HOLD_S = 40, 5


def first_held(flags: Sequence[bool]) -> int:
    """The first second that starts HOLD_S true flags in a row, or STEP_LIMIT_S."""
    return next((s + 1 for s in range(STEP_LIMIT_S - 1) if all(flags[s : s + HOLD_S])), STEP_LIMIT_S)


def settle_times(step: Step, reports: list[Report], runs: Runs) -> tuple[int, int]:
    """Seconds until the distance, and until the zone, has followed a step."""
    true_move = math.log(step.after.truth[0] / step.before.truth[0])
    # Distance: 75% of the way between the ranger's own answers on the two traces
    # alone, which sets bias aside. Those must span a quarter of the true move.
    start, end = (math.log(median(distances(runs[t]))) for t in (step.before, step.after))
    distance_s = STEP_LIMIT_S
    if (end - start) / true_move >= 0.25:
        after = distances(reports)[step.at_s :]
        distance_s = first_held([(math.log(d) - start) / (end - start) >= 0.75 for d in after])
    # Zone: moved the right way from the one mostly shown in the 10 s before.
    ranks = [ZONES.index(zone) if zone in ZONES else math.nan for _, zone in reports]
    shown = mode(ranks[step.at_s - 10 : step.at_s])
    return distance_s, first_held([(rank - shown) * true_move > 0 for rank in ranks[step.at_s :]])


def notice_time(reports: list[Report], cut_s: int) -> int:
    """Seconds of silence until it turns unknown for good; SILENCE_S if it already was."""
    if reports[cut_s - 1] == GONE:
        return SILENCE_S
    return 1 + max((s for s in range(1, SILENCE_S) if reports[cut_s + s - 1] != GONE), default=0)
