"""Prints scores as Markdown tables."""

from __future__ import annotations

from contract import Scores

ACCURACY_COLUMNS = ("ln50", "ln90", "m50", "m90", "auc", "zone", "flaps", "jitter", "walk50", "walk90")
STEP_COLUMNS = ("dist50", "dist_mean", "dist_missed", "zone50", "zone_mean", "zone_missed")
TABLES = {
    "Uncalibrated": [f"raw.{c}" for c in ACCURACY_COLUMNS],
    "After one-point calibration": [f"cal.{c}" for c in ACCURACY_COLUMNS],
    "Spliced steps (calibrated) and departures": [f"step.{c}" for c in STEP_COLUMNS]
    + ["leave.false_per_h", "leave.unknown_pct", "leave.notice_s"],
}


def print_tables(results: dict[str, Scores]) -> None:
    for title, keys in TABLES.items():
        heads = [f"{key.split('.')[1]:>6}" for key in keys]
        print(f"\n{title}\n\n| {'':15} | {' | '.join(heads)} |")
        print(f"|{'-' * 17}|" + "".join("-" * (len(head) + 1) + ":|" for head in heads))
        for name, scores in results.items():
            cells = [f"{scores[key]:.2f}" if key in scores else "-" for key in keys]
            if set(cells) != {"-"}:
                row = " | ".join(cell.rjust(len(head)) for cell, head in zip(cells, heads, strict=True))
                print(f"| {name:15} | {row} |")
