#!/bin/sh
# Print every change among the peers, with nothing but busctl and jq.
set -eu
call() {
    busctl --json=short call org.nigh.Nigh1 /org/nigh/Nigh1 org.nigh.Nigh1.Manager "$@"
}
cursor=$(call GetPeers | jq -r '.data[0]')
echo following
while reply=$(call WaitForChanges su "$cursor" 2000); do
    cursor=$(echo "$reply" | jq -r '.data[0]')
    echo "$reply" | jq -r '.data[2] | if . == [] then "nothing" else .[] | "\(.event.data) \(.id.data)" end'
done
