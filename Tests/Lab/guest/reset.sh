#!/bin/bash
# Undo whatever a scenario did, leaving Nigh installed and both daemons stopped. Prints the journal's cursor.
set -euo pipefail
if [ ! -d /run/stock-bluetooth ]; then
    systemctl is-system-running --wait > /dev/null || true
    cp -a /etc/bluetooth /run/stock-bluetooth
fi
[ -e /run/lab-installed ] || /lab/guest/install.sh
systemctl stop nighd bluetooth
systemctl reset-failed
rfkill unblock bluetooth
if [ -L /run/systemd/system/bluetooth.service ]; then
    systemctl unmask --runtime bluetooth
fi
if [ -e /etc/systemd/system/bluetooth.service.d/nigh.conf ]; then
    rm /etc/systemd/system/bluetooth.service.d/nigh.conf
    systemctl daemon-reload
fi
rm -rf /var/lib/nigh /var/lib/bluetooth/* /etc/nigh/nighd.conf.d/* /etc/bluetooth /var/tmp/filler
cp -a /run/stock-bluetooth /etc/bluetooth
journalctl --quiet --lines=1 --output=cat --show-cursor
