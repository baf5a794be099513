"""A phone that behaves as the iOS library does."""

import asyncio
import json

from rig.accounts import as_group_member
from rig.peers import Phone
from rig.waiting import until


async def test_a_phone_is_read_once_and_followed_as_it_comes_and_goes(laptop, air):
    await laptop.configure(ClearInterval=5)
    await laptop.start_nigh()
    await laptop.nigh.subscribe(fast=True, found_devices=True)
    await laptop.bluez.open_settings()

    phone = await Phone(air).arrive(rssi=-60)
    await laptop.nigh.finds({phone.id: "immediate"})
    await air.quiet()
    phone.move(-82)
    await laptop.nigh.finds({phone.id: "near"})
    phone.move(-99)
    await laptop.nigh.finds({phone.id: "far"})
    phone.leave()
    await until("it has left", lambda: laptop.nigh.signalled("PeerLeft"))
    await laptop.nigh.finds({})
    assert {phone.id: "unknown"} in laptop.nigh.signalled("FoundDevices")

    phone.move(-60)
    await laptop.nigh.finds({phone.id: "immediate"})
    assert len(phone.links) == 1
    assert laptop.radio.trace.pairings_started() == 0
    assert laptop.bluez.prompts == []

    story = [(entry["NIGH_EVENT"], entry.get("NIGH_RANGE")) for entry in await laptop.entries(f"NIGH_PEER={phone.id}")]
    assert story == [
        ("arrived", "immediate"),
        ("range", "near"),
        ("range", "far"),
        ("left", "unknown"),
        ("arrived", "immediate"),
    ]
    assert phone.address not in (await laptop.journal("--output=export", "--unit=nighd")).upper()


async def test_the_command_line_follows_a_phone(laptop, air):
    await laptop.start_nigh(fast=False)
    phone = Phone(air)
    watch = laptop.spawn(as_group_member("nighctl watch --json"))
    wait = laptop.spawn(as_group_member(f"nighctl wait {phone.id} --range near --timeout 60s"))
    await watch.prints("state")

    await phone.arrive(rssi=-80)
    assert (await wait.finished()).status == 0
    (peer,) = json.loads(await laptop.run("nighctl peers --json"))
    assert (peer["id"], peer["range"], peer["verified"]) == (phone.id, "near", False)
    assert (await laptop.attempt(f"nighctl wait {phone.id} --gone --timeout 1s")).status == 3

    phone.leave()
    await laptop.run(f"nighctl wait {phone.id} --gone --timeout 60s")
    await watch.prints("left")
    assert [(line["event"], line.get("id")) for line in watch.json_lines() if line["event"] != "state"] == [
        ("arrived", phone.id),
        ("left", phone.id),
    ]


async def test_a_fresh_install_neither_sends_nor_scans(laptop, air):
    phone = await Phone(air).arrive()
    await laptop.run("systemctl start nighd")
    await laptop.nigh.reaches(BluetoothAvailable=True)
    await laptop.nigh.subscribe(fast=True)
    await asyncio.sleep(3)
    assert laptop.radio.trace.sent == []
    assert laptop.radio.trace.scans() == []

    await laptop.run("nighctl start")
    await laptop.nigh.lists(phone.id)
