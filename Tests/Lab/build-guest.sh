#!/bin/bash
# Build a bootable Debian guest with stock systemd, BlueZ and polkit. setup.sh calls this whenever it changes.
# Usage: build-guest.sh bookworm|trixie      Output: NIGH_LAB_HOME/SUITE/{vmlinuz,initrd,root.img,root}
set -euo pipefail
suite=$1
here=$(cd "$(dirname "$0")" && pwd)
out=${NIGH_LAB_HOME:?}/$suite
root=$out/root
kernel=$out/kernel

packages=systemd,systemd-sysv,udev,kmod,dbus,bluez,polkitd,rfkill,procps,login,libnss-systemd,libpam-systemd
packages+=,libglib2.0-bin,python3,python3-dbus,python3-gi,jq                    # clients of the bus API
packages+=,libsodium23,libinih1,libcsv3,libmosquitto1,libmicrohttpd12,libncursesw6,tzdata # what the product needs
packages+=,mosquitto
boot_modules=(virtio_pci virtio_blk virtio_console crc32c_generic ext4)
modules=(hci_vhci bnep rfcomm binfmt_misc autofs4 uhid hid_generic evdev
    cmac ecb aes ecdh_generic algif_hash algif_skcipher drbg jitterentropy_rng ctr sha512 hmac)

bootstrap() {
    # The kernel package is only unpacked: installing it would pull in initramfs-tools.
    local download="apt-cache depends linux-image-amd64 | grep -o 'linux-image-[0-9].*' | xargs apt-get download"
    mmdebstrap --variant=apt --include="$packages" \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
        --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt='force-unsafe-io' \
        --customize-hook="chroot \"\$1\" sh -c \"$download\"" "$suite" "$root"
    dpkg-deb -x "$root"/linux-image-*.deb "$kernel"
    rm "$root"/linux-image-*.deb
    [ -e "$kernel/lib" ] || ln -s usr/lib "$kernel/lib"
    version=$(ls "$kernel/lib/modules")
    depmod -b "$kernel" "$version"
    cp "$kernel/boot/vmlinuz-$version" "$out/vmlinuz"
}

# Prints the files of the named modules, each after those that it needs.
module_files() {
    for name; do modprobe -d "$kernel" -S "$version" --show-depends "$name"; done |
        awk '$1 == "insmod" && !seen[$2]++ {print $2}'
}

install_modules() {
    for file in $(module_files "${modules[@]}"); do
        install -D -m644 "$file" "$root/usr/lib/modules/${file#*/lib/modules/}"
    done
    cp "$kernel/lib/modules/$version"/modules.{order,builtin}* "$root/usr/lib/modules/$version/"
    depmod -b "$root" "$version"
}

# An initramfs that loads the disk and console drivers, then hands over to systemd.
build_initrd() {
    local tree=$out/initrd.d
    mkdir -p "$tree"/{bin,dev,root,modules}
    cp /bin/busybox "$tree/bin/"
    {
        echo '#!/bin/busybox sh'
        for file in $(module_files "${boot_modules[@]}"); do
            name=$(basename "${file%.xz}")
            xz -dcf "$file" > "$tree/modules/$name"
            echo "/bin/busybox insmod /modules/$name"
        done
        echo '/bin/busybox mount -t devtmpfs dev /dev'
        echo '/bin/busybox mount -t ext4 /dev/vda /root'
        echo 'exec /bin/busybox switch_root /root /sbin/init'
    } > "$tree/init"
    chmod +x "$tree/init"
    (cd "$tree" && find . | cpio --quiet -o -H newc) > "$out/initrd"
    rm -r "$tree"
}

# bleak, with the compiled dbus-fast that a user of this guest's Python would get.
install_bleak() {
    local python site
    python=$(chroot "$root" python3 -c 'import sys; print(*sys.version_info[:2], sep=".")')
    site=/usr/local/lib/python$python/dist-packages
    "$NIGH_LAB_HOME/venv/bin/pip" install --quiet --no-compile --no-deps --only-binary :all: \
        --python-version "$python" --target "$root$site" --constraint "$here/requirements.txt" \
        bleak dbus-fast typing-extensions
    chroot "$root" python3 -m compileall -q "$site"
}

configure() {
    # The second disk is made for each run. It holds the agent, the guest scripts and the product.
    mkdir "$root/lab"
    echo '/dev/vdb /lab ext4 ro 0 0' > "$root/etc/fstab"
    cat > "$root/etc/systemd/system/lab-agent.service" << UNIT
[Unit]
Description=Control channel of the lab
After=dbus.service
[Service]
ExecStart=/usr/bin/python3 /lab/guest/agent.py
Restart=on-failure
StartLimitBurst=100
[Install]
WantedBy=multi-user.target
UNIT
    systemctl --quiet --root="$root" enable lab-agent.service
    for user in alice bob; do chroot "$root" useradd --create-home "$user"; done
    echo laptop > "$root/etc/hostname"
    systemd-machine-id-setup --root="$root"
    # These only slow the boot, or wake up in the middle of a scenario.
    systemctl --quiet --root="$root" mask serial-getty@.service getty@.service getty-static.service user@.service \
        mosquitto.service ldconfig.service e2scrub_reap.service {apt-daily,apt-daily-upgrade,dpkg-db-backup,e2scrub_all,fstrim}.timer
    # This would carry one scenario's rfkill block into the next.
    systemctl --quiet --root="$root" mask systemd-rfkill.{service,socket}
    touch "$root/etc/.updated" "$root/var/.updated"
}

rm -rf "$out"
mkdir -p "$out"
bootstrap
install_modules
build_initrd
install_bleak
configure
mke2fs -q -t ext4 -d "$root" "$out/root.img" 2G
rm -r "$kernel"
echo "Built $suite with Linux $version"
