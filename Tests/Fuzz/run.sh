#!/bin/bash
# Fuzz each parser with libFuzzer and AddressSanitizer. An input that breaks one is left in .build/fuzz/findings.
# Usage: run.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} != 0 ] || targets=(adverts att gatt bus state roster)
work=.build/fuzz
NIGH_FUZZ=yes swift build --scratch-path $work --configuration release --product nigh-fuzz \
    --sanitize fuzzer --sanitize address -Xswiftc -parse-as-library

mkdir -p $work/findings
for target in "${targets[@]}"; do
    mkdir -p "$work/corpus/$target"
    if ! $work/release/nigh-fuzz \
        -max_total_time="$seconds" -max_len=2048 -timeout=10 -artifact_prefix="$work/findings/$target-" \
        "$work/corpus/$target" 2> "$work/$target.log"; then
        tail -n 60 "$work/$target.log" >&2
        exit 1
    fi
    echo "$target: $(tail -n 1 "$work/$target.log")"
done
