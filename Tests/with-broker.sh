#!/bin/bash
# Run a command with the bus tests set to use dbus-broker.
set -euo pipefail
export NIGH_TEST_BUS=dbus-broker
journal=/run/systemd/journal/socket
if [ -S $journal ]; then
    exec "$@"
elif [ -z "${NIGH_HAS_OWN_RUN:-}" ]; then
    # dbus-broker will not start without journald, so a container gets a stand-in for it, in a /run of our own.
    NIGH_HAS_OWN_RUN=yes exec unshare --map-root-user --mount "$0" "$@"
fi
mount -t tmpfs none /run
systemd-socket-activate --datagram --listen $journal sh -c 'exec cat <&3' > /dev/null 2>&1 &
trap 'kill $!' EXIT
until [ -S $journal ]; do sleep 0.05; done
"$@"
