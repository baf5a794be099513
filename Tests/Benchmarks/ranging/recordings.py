"""Loads the recordings, and cuts and joins them."""

from __future__ import annotations

import csv
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from contract import Packet, ScoreError

SILENCE_S = 160


@dataclass(frozen=True, eq=False)
class Trace:
    source: str
    pair: tuple[str, str]  # source, device pair
    session: tuple[str, str, str]  # source, device pair, setting
    moving: bool
    packets: list[Packet]
    truth: list[float]  # metres at t = 1, 2, ...
    level: float  # mean RSSI


def load(split: Path, source: str | None = None) -> list[Trace]:
    traces = []
    for entry in csv.DictReader((split / "index.csv").read_text().splitlines()):
        if source not in (None, entry["source"]):
            continue
        rows = list(csv.reader((split / entry["file"]).read_text().splitlines()))[1:]
        packets = [(float(t), int(rssi), int(tx) if tx else None) for t, rssi, tx, _ in rows]
        times = [p[0] for p in packets]
        truth = [float(rows[bisect_right(times, t) - 1][3]) for t in range(1, int(times[-1]) + 1)]
        pair = (entry["source"], entry["device_pair"])
        moving, level = entry["motion"] == "moving", fmean(p[1] for p in packets)
        traces.append(Trace(pair[0], pair, (*pair, entry["setting"]), moving, packets, truth, level))
    if not traces:
        raise ScoreError(f"no traces selected in {split}")
    return traces


def by_second(packets: Sequence[Packet]) -> Iterator[tuple[int, Sequence[Packet]]]:
    """Each whole second with the packets that arrived since the one before."""
    times = [p[0] for p in packets]
    start = 0
    for now in range(1, int(times[-1]) + 1):
        end = bisect_right(times, now, start)
        yield now, packets[start:end]
        start = end


def shifted(packets: Sequence[Packet], offset_db: int) -> list[Packet]:
    return [(t, min(rssi + offset_db, -1), tx) for t, rssi, tx in packets]


def spliced(first: Trace, cut_s: int, second: Trace, silence_s: int, length_s: int) -> list[Packet]:
    """`first` until cut_s, then silence, then at least length_s of `second`."""
    end = bisect_right([p[0] for p in second.packets], length_s) + 1
    start = cut_s + silence_s + 0.001
    tail = [(start + t, rssi, tx) for t, rssi, tx in second.packets[:end]]
    return [p for p in first.packets if p[0] <= cut_s] + tail
