"""Chooses what is played to every algorithm."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from contract import zone_of
from recordings import Trace

STEP_RATIO, STEP_DB = 2.5, 6.0  # a step changes distance and mean RSSI by at least this
STEPS_PER_SESSION = 5  # each is played in both directions


@dataclass(frozen=True)
class Step:
    before: Trace
    after: Trace
    at_s: int


@dataclass(frozen=True)
class Plan:
    """What is played to every algorithm. Calibration traces are never scored."""

    calibration: dict[tuple[str, ...], Trace]  # by session
    static: list[Trace]
    moving: list[Trace]
    steps: list[Step]
    possible_steps: int  # pairs of traces that are a step in distance
    visible_steps: int  # ... and in RSSI


def make_plan(traces: Sequence[Trace], per_pair: bool = False) -> Plan:
    sessions: dict[tuple[str, ...], list[Trace]] = defaultdict(list)
    for trace in traces:
        if not trace.moving:
            sessions[trace.session].append(trace)
    calibration: dict[tuple[str, ...], Trace] = {}
    first_of_pair: dict[tuple[str, str], Trace] = {}
    static: list[Trace] = []
    steps: list[Step] = []
    possible = visible = 0
    for session, members in sessions.items():
        anchor = min(members, key=lambda t: abs(math.log(t.truth[0])))  # nearest to 1 m
        calibration[session] = first_of_pair.setdefault(anchor.pair, anchor) if per_pair else anchor
        rest = sorted((t for t in members if t is not anchor), key=lambda t: t.truth[0])
        static += rest
        pairs = [
            (a, b)
            for a, b in combinations(rest, 2)
            if b.truth[0] >= STEP_RATIO * a.truth[0] and zone_of(a.truth[0]) != zone_of(b.truth[0])
        ]
        clear = [(a, b) for a, b in pairs if a.level - b.level >= STEP_DB]
        possible, visible = possible + len(pairs), visible + len(clear)
        count = min(STEPS_PER_SESSION, len(clear))
        for i in range(count):
            a, b = clear[(2 * i + 1) * len(clear) // (2 * count)]
            at_s = 25 + 7 * len(steps) % 19  # varied, so that it cannot be anticipated
            steps += [Step(a, b, at_s), Step(b, a, at_s)]
    return Plan(calibration, static, [t for t in traces if t.moving], steps, possible, visible)
