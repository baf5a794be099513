"""`nighctl doctor`, and what its fix changes for a phone that connects to us."""

import asyncio
import json
import re
import statistics
from itertools import pairwise

from rig import scheme
from rig.accounts import as_group_member
from rig.input_devices import Mouse
from rig.visitor import Visitor, read_id, survey
from rig.waiting import now, until

SETTINGS = "cat /etc/bluetooth/main.conf; systemctl cat bluetooth"
GAP, GATT, DEVICE_INFORMATION = "1800", "1801", "180a"


async def complaints(laptop):
    """Each failed check's finding and remedy, as one text."""
    checks = json.loads((await laptop.attempt(as_group_member("nighctl doctor --json"))).output)
    assert all(check["remedy"] for check in checks if not check["ok"])
    return "\n".join(f"{check['finding']} {check['remedy']}" for check in checks if not check["ok"])


async def advertising_interval_ms(laptop):
    since = now()
    await until("it has advertised a few times", lambda: len(laptop.radio.trace.invitations(since)) >= 4)
    return 1000 * statistics.median(b.time - a.time for a, b in pairwise(laptop.radio.trace.invitations(since)))


async def test_it_names_what_keeps_the_radio_off(laptop):
    await laptop.start_nigh(fast=False)
    await laptop.bluez.switch("Powered", False)
    assert "power on" in await complaints(laptop)
    await laptop.run("rfkill block bluetooth")
    assert "rfkill unblock" in await complaints(laptop)
    await laptop.unplug(laptop.radio)
    assert "adapter" in await complaints(laptop)


async def test_its_fix_needs_consent_works_and_can_be_undone(laptop, note):
    stock = await laptop.run(SETTINGS)
    await laptop.start_nigh(fast=False)
    interval = await advertising_interval_ms(laptop)
    assert abs((await laptop.status())["advertising_interval_ms"] / interval - 1) < 0.2
    assert "ReverseServiceDiscovery" in await complaints(laptop)
    report = (await laptop.attempt("nighctl doctor --fix")).output
    assert await laptop.run(SETTINGS) == stock
    assert not re.search(r"(\w\w:){5}\w\w", report)
    assert await laptop.nigh.identifier() not in report

    await laptop.run("nighctl doctor --fix --yes")
    await laptop.advertises(since=now())
    fixed_interval = await advertising_interval_ms(laptop)
    note(f"adverts every {interval:.0f} ms before, {fixed_interval:.0f} ms after")
    assert fixed_interval < 250
    assert await complaints(laptop) == ""

    await laptop.run("nighctl doctor --undo")
    assert await laptop.run(SETTINGS) == stock


async def test_after_the_fix_a_phone_that_connects_is_not_asked_to_pair(laptop, air, note):
    await laptop.start_nigh(fast=False)
    visitor = Visitor(air)
    node = await visitor.connect()
    await until("with stock settings it is asked", lambda: visitor.prompts)
    await node.connection.disconnect()

    await laptop.run("nighctl doctor --fix --yes")
    await laptop.nigh.reaches(OnAir=True)
    visitor = Visitor(air)
    node = await visitor.connect()
    assert await read_id(node) == await laptop.nigh.identifier()
    offer = await survey(node)
    await asyncio.sleep(3)
    note(f"it reaches {offer}")
    assert visitor.prompts == 0
    assert {service for service, _ in offer} == {GAP, GATT, DEVICE_INFORMATION, scheme.SERVICE}
    assert offer[GAP, "2a00"] == b"laptop"  # the host name, which no setting hides


async def test_after_the_fix_a_bonded_mouse_still_comes_back_by_itself(laptop, air):
    await laptop.bluez.open_settings(accept=True)
    mouse = await Mouse(air).arrive()
    await laptop.bluez.pair(mouse.address)
    await until("the mouse is an input device", laptop.input_devices)
    mouse.leave()
    await air.quiet()
    await laptop.run("nighctl start; nighctl doctor --fix --yes")
    assert await laptop.input_devices() == []

    mouse.move(-60)
    await until("the mouse is an input device again", laptop.input_devices)
