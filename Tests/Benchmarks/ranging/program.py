"""Runs a program under test, and holds it to the contract."""

from __future__ import annotations

import csv
import math
import shlex
import subprocess
import tempfile
from collections.abc import Sequence

from contract import GONE, UNKNOWN, ZONES, Packet, Ranger, Report, ScoreError
from recordings import SILENCE_S, Trace, spliced


def parse_reports(text: str, seconds: int) -> list[Report]:
    rows = [[cell.strip() for cell in row] for row in csv.reader(text.splitlines()) if row]
    if rows[:1] != [["time_s", "distance_m", "zone"]]:
        raise ScoreError("output must start with the header time_s,distance_m,zone")
    reports: dict[float, Report] = {}
    for row in rows[1:]:
        try:
            time, metres, zone = row
            if zone != UNKNOWN and not (zone in ZONES and 0 <= float(metres) < math.inf):
                raise ValueError
            reports[float(time)] = GONE if zone == UNKNOWN else (float(metres), zone)
        except ValueError:
            raise ScoreError(f"bad output row: {','.join(row)}") from None
    try:
        return [reports[t] for t in range(1, seconds + 1)]
    except KeyError as missing:
        raise ScoreError(f"no output row for second {missing} of {seconds}") from None


def external(command: str) -> Ranger:
    words = shlex.split(command)
    if not any("{}" in word for word in words):
        raise ScoreError("--cmd needs {} where the input file goes")

    def run(packets: Sequence[Packet]) -> list[Report]:
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
            file.write("time_s,rssi_dbm,tx_power_dbm\n")
            file.writelines(f"{t:.3f},{rssi},{'' if tx is None else tx}\n" for t, rssi, tx in packets)
            file.flush()
            argv = [word.replace("{}", file.name) for word in words]
            done = subprocess.run(
                argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=20, check=False
            )
        if done.returncode:
            raise ScoreError(f"program exited with {done.returncode}: {done.stderr[-500:]}")
        return parse_reports(done.stdout, int(packets[-1][0]))

    return run


def check_causal(ranger: Ranger, traces: Sequence[Trace]) -> None:
    """Inputs that agree up to a time must give the same reports up to that time."""
    static = [t for t in traces if not t.moving]
    for trace in static[:: max(1, len(static) // 4)]:
        other = max(static, key=lambda t: abs(t.level - trace.level))
        whole, step, pause, leave = (
            list(ranger(packets))
            for packets in (
                trace.packets,
                spliced(trace, 20, other, 0, 20),
                spliced(trace, 20, trace, 8, 20),
                spliced(trace, 20, trace, SILENCE_S, 20),
            )
        )
        if whole[:20] != step[:20] or pause[:28] != leave[:28]:
            raise ScoreError("reports depend on later packets, or differ from run to run")
