"""One-point calibration of an algorithm as a black box."""

from __future__ import annotations

import math
from statistics import median

from accuracy import distances
from contract import Ranger
from recordings import Trace, shifted

CALIBRATION_S, MAX_OFFSET_DB = 60, 48


def calibrate(ranger: Ranger, trace: Trace) -> int:
    """The whole-dB RSSI offset at which the ranger's median answer is the true distance."""
    packets = [p for p in trace.packets if p[0] <= CALIBRATION_S]
    errors: dict[int, float] = {}
    low, high = -MAX_OFFSET_DB, MAX_OFFSET_DB
    while high - low > 1:
        middle = (low + high) // 2
        errors[middle] = math.log(median(distances(ranger(shifted(packets, middle)))) / trace.truth[0])
        low, high = (middle, high) if errors[middle] > 0 else (low, middle)
    return min(errors, key=lambda offset: (abs(errors[offset]), abs(offset)))
