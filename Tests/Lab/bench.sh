#!/bin/bash
# Measure the installed product beside the bleak baseline, and print a Markdown table.
# Usage: bench.sh STAGE_DIR [--suite bookworm|trixie] [--trials N] [--room N]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
"$here/setup.sh" >&2
exec "$here/python" "$here/../Benchmarks/lab.py" "$@"
