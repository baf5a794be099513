#!/usr/bin/env python3
"""Score BLE ranging algorithms on measured RSSI traces (metrics: docs/ranging.md).

    score.py SPLIT_DIR                      the baselines
    score.py SPLIT_DIR --cmd 'PROGRAM {}'   the baselines and your program

`{}` becomes the path of a CSV with header `time_s,rssi_dbm,tx_power_dbm`
(tx_power_dbm may be empty). The program prints the header
`time_s,distance_m,zone`, then a row for each second t = 1, 2, ... up to the
last packet's time rounded down, silent seconds included. Row t may use only
packets with time_s <= t; that is checked. The zone is immediate, near, far or
unknown, and distance_m may be empty when it is unknown.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path

from accuracy import quantiles, weights
from baselines import BASELINES, constant
from contract import ScoreError, Scores
from oracle import oracle
from plan import STEP_DB, make_plan
from program import check_causal, external
from recordings import load
from scoring import score
from tables import print_tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("split", type=Path, help="folder holding index.csv")
    parser.add_argument("--cmd", help="program to score; {} is its input file")
    parser.add_argument("--no-baselines", action="store_true", help="score only --cmd")
    parser.add_argument("--source", help="use only this source's traces")
    parser.add_argument("--per-pair", action="store_true", help="calibrate once per pair, not per setting")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    args = parser.parse_args()
    results: dict[str, Scores] = {}
    try:
        traces = load(args.split, args.source)
        plan = make_plan(traces, args.per_pair)
        if args.cmd:
            program = external(args.cmd)
            check_causal(program, traces)
            results["program"] = score(program, plan, jobs=2)
    except (ScoreError, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"score.py: {error}")
    if not args.no_baselines:
        results |= {name: score(ranger, plan) for name, ranger in BASELINES.items()}
        (typical,) = quantiles(((t.truth[0], w * len(t.truth)) for t, w in weights(plan.static).items()), 0.5)
        results["constant"] = score(constant(typical), plan)
        results["oracle"] = oracle(plan)
    if args.json:
        print(json.dumps(results, indent=1))
        return
    print(
        f"{args.split.name}: {len(plan.static)} static traces, {len(plan.moving)} walks, "
        f"{sum(len(t.truth) for t in plan.static + plan.moving) / 3600:.1f} h, "
        f"{len(plan.calibration)} sessions, {len(plan.steps)} steps "
        f"({plan.visible_steps} of {plan.possible_steps} distance steps move RSSI by {STEP_DB:g} dB)"
    )
    print_tables(results)


if __name__ == "__main__":
    main()
