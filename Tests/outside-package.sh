#!/bin/bash
# Build the docs' Swift examples in a package outside the checkout, which depends on its last commit, and run them.
# Usage: outside-package.sh BIN_DIR
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
programs=$(realpath -e "$1")
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"

examples=(Peers Arrivals Beacons)
for number in "${!examples[@]}"; do
    mkdir -p "Sources/${examples[number]}"
    awk -v wanted=$((number + 1)) '/^```/ {inside = /swift/ && ++seen == wanted; next} inside' "$root/docs/bus-api.md" \
        > "Sources/${examples[number]}/main.swift"
done
[ "$(grep -c '^```swift' "$root/docs/bus-api.md")" = ${#examples[@]} ]
cat > Package.swift << PACKAGE
// swift-tools-version: 6.2
import PackageDescription
let package = Package(
    name: "Outside",
    dependencies: [.package(url: "file://$root", revision: "$(git -C "$root" rev-parse HEAD)")],
    targets: "${examples[*]}".split(separator: " ").map {
        .executableTarget(name: String(\$0), dependencies: [.product(name: "Nigh", package: "$(basename "$root")")])
    })
PACKAGE
swift build

# The other development packages are installed here, so look at what the build used instead.
diff <(echo CDBus CSystemd) <(grep -ohE 'Sources/C[A-Z][A-Za-z]+/module.modulemap' .build/debug/*.build/*.d | cut -d/ -f2 | sort -u | xargs)
if readelf --dynamic .build/debug/Peers | grep -E 'sodium|inih|csv|mosquitto|microhttpd|glib|curses'; then exit 1; fi

# Runs the command again and again, until it prints this.
prints() {
    local wanted=$1
    shift
    for _ in {1..60}; do
        timeout 3 stdbuf -oL "$@" > output || [ $? = 124 ]
        if grep -qF "$wanted" output; then return; fi
        sleep 0.5
    done
    echo "$* never printed $wanted" >&2
    return 1
}

mkfifo pipe
"$programs/nigh-sim" laptops > pipe &
exec 3< pipe
read -r -u 3 ours _
read -r -u 3 theirs id
for bus in "$ours" "$theirs"; do NIGH_BUS=$bus "$programs/nighctl" start > /dev/null; done
NIGH_BUS=$theirs "$programs/nighctl" beacon transmit 5A1D0FF1-CE00-4000-8000-000000000001/7 > /dev/null 2>&1 &
export NIGH_BUS=$ours
prints "$id" .build/debug/Arrivals
prints "$id" .build/debug/Peers
prints 000000000001/7/0 .build/debug/Beacons
echo "The examples ran."
