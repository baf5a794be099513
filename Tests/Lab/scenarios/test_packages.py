"""The life of the Debian packages, on a machine of its own whose disk outlives a boot."""

import contextlib
import json
import subprocess
import uuid

from rig.friends import Friend
from rig.guest import booted
from rig.laptop import Controller, Laptop
from rig.paths import HOME
from rig.peers import Phone

TRACES = """
    find /etc /usr /var /run/systemd -xdev -iname '*nigh*' ! -path '/var/log/*' ! -iname '*night*'
    grep -l nigh /etc/passwd /etc/group /etc/bluetooth/main.conf || true"""


async def test_install_reboot_upgrade_clone_and_purge(pytestconfig, tmp_path, air):
    suite, disk, hardware = pytestconfig.option.part, tmp_path / "root.img", uuid.uuid4()
    subprocess.run(["cp", "--sparse=always", HOME / suite / "root.img", disk], check=True)
    phone, friend = await Phone(air).arrive(), Friend()

    @contextlib.asynccontextmanager
    async def powered_on(firmware_uuid):
        async with booted(suite, {"deb": pytestconfig.option.deb}, disk, firmware_uuid) as guest:
            laptop = await Laptop.as_it_is(guest, air, Controller())
            yield laptop
            await laptop.close()
            await guest.run("sync")
            air.remove(laptop.radio)

    async def kept(laptop):
        return (await laptop.status())["id"], json.loads(await laptop.run("nighctl friend list --json"))

    async with powered_on(hardware) as laptop:
        await laptop.run("dpkg --install /lab/deb/*.deb; systemctl is-active nighd")
        assert (await laptop.attempt("systemctl is-enabled nigh-board")).output == "disabled"
        assert laptop.radio.trace.adverts() == []
        await laptop.run(f"nighctl start; nighctl friend add {friend.invitation} --as desk; nighctl wait {phone.id}")
        assert "has arrived" in await laptop.run("journalctl --catalog NIGH_EVENT=arrived")
        before = await kept(laptop)

    async with powered_on(hardware) as laptop:
        await laptop.advertises()
        await laptop.nigh.lists(phone.id)
        process = await laptop.run("systemctl show --value --property=MainPID nighd")
        await laptop.run("/lab/guest/upgrade.sh /lab/deb/*.deb")
        assert await laptop.run("systemctl show --value --property=MainPID nighd") not in (process, "0")
        assert await kept(laptop) == before
        await laptop.nigh.lists(phone.id)

    # The same disk, machine-id and all, in other hardware.
    async with powered_on(uuid.uuid4()) as laptop:
        assert (await laptop.status())["id"] != before[0]
        await laptop.run(f"cp /var/lib/nigh/identity.{before[0]} /var/lib/nigh/identity; systemctl restart nighd")
        assert await kept(laptop) == before
        await laptop.run("systemctl enable --now nigh-board; nighctl doctor --fix --yes || true")
        await laptop.run("dpkg --purge nigh nighd")
        assert await laptop.run(TRACES) == ""
        assert (await laptop.attempt("pgrep --list-name nigh")).output == ""
