#!/bin/bash
# Leave no block free for anyone but root, whose reserve keeps the journal going. /var/tmp/filler holds them.
set -euo pipefail
fallocate --length $(($(df --output=avail --block-size=1 /var/tmp | tail -n1) + 16 * 1024 * 1024)) /var/tmp/filler
[ "$(df --output=avail /var/tmp | tail -n1)" -eq 0 ]
