"""The installed unit, and the product with nothing installed."""

import re

from rig.accounts import as_stranger
from rig.peers import Phone


async def test_the_daemon_is_confined(laptop, note):
    await laptop.start_nigh(fast=False)
    report = await laptop.run("systemd-analyze security nighd")
    exposure = float(re.search(r"Overall exposure level for nighd.service: ([\d.]+)", report)[1])
    note(f"exposure {exposure}")
    assert exposure <= 1.5

    status = await laptop.run("cat /proc/$(systemctl show --value --property=MainPID nighd)/status")
    assert re.search(r"^Uid:\s+(\d+)", status, re.M)[1] == await laptop.run("id -u nigh")
    assert re.search(r"^CapBnd:\s+0+$", status, re.M)
    assert await laptop.run("stat --format='%U %a' /var/lib/nigh/identity") == "nigh 600"


async def test_a_wrong_setting_stops_it_and_is_named_in_the_journal(laptop):
    await laptop.configure(Visibility="loudly")
    assert (await laptop.attempt("nighd --check-config")).status != 0
    assert (await laptop.attempt("systemctl start nighd")).status != 0
    messages = [entry["MESSAGE"] for entry in await laptop.entries("--unit=nighd")]
    assert any("lab.conf:2" in message and "everyone" in message for message in messages), messages


async def test_make_run_finds_a_phone_as_an_ordinary_user_with_nothing_installed(laptop, air):
    await laptop.run("/lab/guest/install.sh --remove")
    phone = await Phone(air).arrive()
    demo = laptop.spawn(as_stranger("cd; exec /lab/bin/nigh-sim run"))
    await demo.prints(phone.id)
    await laptop.advertises()

    await laptop.run("pkill --exact --uid bob nigh-sim")
    await demo.finished()
    assert (await laptop.attempt("pgrep --list-full --uid bob")).output == ""
