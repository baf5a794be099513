#!/bin/bash
# Run the lab's scenarios against a built product.
# Usage: run.sh STAGE_DIR BIN_DIR DEB_DIR [pytest arguments]
#   STAGE_DIR    the result of `make install DESTDIR=STAGE_DIR PREFIX=/usr`
#   BIN_DIR      holds nighd, nighctl and nigh-sim
#   DEB_DIR      the result of `make deb`
# NIGH_LAB_PARTS chooses among "bookworm trixie pair", the default, and "crowd".
set -euo pipefail
if [ $# -lt 3 ]; then
    sed -n '3,7s/^# //p' "$0" >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
product=(--stage="$(realpath -e "$1")" --bin="$(realpath -e "$2")" --deb="$(realpath -e "$3")")
shift 3
parts=${NIGH_LAB_PARTS:-bookworm trixie pair}
logs=${NIGH_LAB_HOME:-$HOME/.cache/nigh-lab}/logs
"$here/setup.sh"
rm -f "$logs"/*.report
cd "$here/scenarios"

# Runs the wanted parts among its arguments side by side.
run_parts() {
    local part job jobs=()
    for part; do
        [[ " $parts " == *" $part "* ]] || continue
        "$here/python" -m pytest --verbose --part="$part" "${product[@]}" "${pytest_arguments[@]}" 2>&1 |
            sed -u "s/^/$part: /" | tee "$logs/$part.report" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" && result=0 || result=$?
        case $result in
            0) passed=yes ;;
            5) ;; # The arguments selected nothing in this part.
            *) failed=yes ;;
        esac
    done
}

pytest_arguments=("$@")
passed=no
failed=no
trap 'pkill --parent $$ || true' EXIT
# Only single guests run side by side: a third distorts timings on two cores.
run_parts bookworm trixie
run_parts pair
run_parts crowd
if [ $passed = yes ] && [ $failed = no ]; then
    echo "The lab passed in $SECONDS s."
else
    # Again, since the parts that ran later have pushed them out of sight.
    grep --no-filename --extended-regexp '^\w+: (_+ .*test_|test_\w+\.py:[0-9]+: in|E  |FAILED|ERROR)' "$logs"/*.report |
        cut --characters=-300 >&2 || true
    echo "The lab failed. Its reports, journals and HCI traces are in $logs." >&2
    exit 1
fi
