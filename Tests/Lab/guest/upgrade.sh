#!/bin/bash
# Upgrade to a later version of these packages, made by changing only their version. Usage: upgrade.sh DEB...
set -euo pipefail
work=$(mktemp -d)
for package; do
    tree=$work/$(basename "$package" .deb)
    dpkg-deb --raw-extract "$package" "$tree"
    version=$(dpkg-deb --field "$package" Version)
    sed -i "s/^Version: .*/&+1/; s/(= $version)/(= $version+1)/" "$tree/DEBIAN/control"
    dpkg-deb -Znone --build "$tree"
done
dpkg --install "$work"/*.deb
rm -r "$work"
