#!/bin/bash
# Install the staged product as a package would, or remove it. Usage: install.sh [--remove]
set -euo pipefail
cd /lab/stage
if [ "${1:-}" = --remove ]; then
    find . ! -type d -printf '/%P\0' | xargs -0 rm -f
    gpasswd --delete alice nigh > /dev/null
    userdel nigh-board
    userdel nigh
    rm /run/lab-installed
else
    # Through tar, which leaves the modes of existing folders, and /lib's link to /usr/lib, alone.
    tar -c . | tar -x -C / --no-same-owner --no-overwrite-dir
    systemd-sysusers
    usermod --append --groups nigh alice
    touch /run/lab-installed
fi
systemctl daemon-reload
systemctl reload dbus
