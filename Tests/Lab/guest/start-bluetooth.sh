#!/bin/bash
# Wait for the adapter that was just plugged in, then start bluetoothd. Usage: start-bluetooth.sh quirks|plain
set -euo pipefail
debug=/sys/kernel/debug/bluetooth/hci0
until [ -e $debug/quirk_simultaneous_discovery ]; do sleep 0.05; done
systemctl start bluetooth
if [ "$1" = quirks ]; then
    powered() {
        busctl set-property org.bluez /org/bluez/hci0 org.bluez.Adapter1 Powered b "$1" 2> /dev/null
    }
    # A quirk can be set only while the adapter is down, and bluetoothd may be about to bring it up.
    for quirk in "$debug"/quirk_{strict_duplicate_filter,simultaneous_discovery}; do
        until echo -n Y 2> /dev/null > "$quirk"; do powered false || sleep 0.05; done
    done
    until powered true; do sleep 0.05; done
fi
