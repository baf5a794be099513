"""What a ranging algorithm is given, and what it must answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

IMMEDIATE_M, FAR_M = 0.5, 3.0  # zone edges
ZONES = ("immediate", "near", "far")
UNKNOWN = "unknown"

Packet = tuple[float, int, int | None]  # time_s, rssi_dbm, tx_power_dbm
Report = tuple[float | None, str]  # distance_m, zone
Ranger = Callable[[Sequence[Packet]], Iterable[Report]]  # one report a second
Scores = dict[str, float]
GONE: Report = (None, UNKNOWN)


class ScoreError(Exception):
    """The split cannot be read, or the program broke the contract."""


def zone_of(metres: float) -> str:
    return ZONES[(metres >= IMMEDIATE_M) + (metres >= FAR_M)]


def ranged(metres: float) -> Report:
    return metres, zone_of(metres)
