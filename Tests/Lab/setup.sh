#!/bin/bash
# Install the host packages, then build the Python environment and both guests in NIGH_LAB_HOME.
# Needs root, but only when something is missing or out of date.
set -euo pipefail
cd "$(dirname "$0")"
export NIGH_LAB_HOME=${NIGH_LAB_HOME:-$HOME/.cache/nigh-lab}
venv=$NIGH_LAB_HOME/venv
logs=$NIGH_LAB_HOME/logs
packages=(busybox-static ca-certificates cpio debian-archive-keyring e2fsprogs kmod mmdebstrap procps
    python3-venv qemu-system-x86 systemd xz-utils)

if [ "$(uname -m)" != x86_64 ]; then
    echo "The lab needs an x86-64 host: its simulated controller is built for no other." >&2
    exit 1
fi
mkdir -p "$logs"
exec 9> "$NIGH_LAB_HOME/setup.lock"
flock 9

installed=$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2> /dev/null | grep -cx installed || true)
if [ "$installed" != ${#packages[@]} ]; then
    echo "Installing ${packages[*]}"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" > /dev/null
fi

recipe=$({ cat requirements.txt; /usr/bin/python3 --version; } | sha256sum)
if [ "$(cat "$venv/recipe" 2> /dev/null)" != "$recipe" ]; then
    echo "Building $venv"
    /usr/bin/python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --requirement requirements.txt
    echo "$recipe" > "$venv/recipe"
fi

recipe=$({ cat build-guest.sh; grep -E '^(bleak|dbus-fast)=' requirements.txt; } | sha256sum)
declare -A builds
for suite in bookworm trixie; do
    if [ "$(cat "$NIGH_LAB_HOME/$suite/recipe" 2> /dev/null)" != "$recipe" ]; then
        echo "Building the $suite guest"
        ./build-guest.sh "$suite" > "$logs/build-$suite.log" 2>&1 &
        builds[$suite]=$!
    fi
done
status=0
for suite in "${!builds[@]}"; do
    if wait "${builds[$suite]}"; then
        echo "$recipe" > "$NIGH_LAB_HOME/$suite/recipe"
    else
        tail -n 20 "$logs/build-$suite.log" >&2
        status=1
    fi
done
exit $status
