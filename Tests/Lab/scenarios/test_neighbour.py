"""It shares the radio. The idle duty is measured in test_two_nodes.py, which has two quiet minutes to do it in."""

import asyncio

from rig.input_devices import Mouse
from rig.peers import Phone
from rig.waiting import now, until


async def test_a_fast_subscriber_still_leaves_a_gap_of_a_second_in_every_five(laptop, air, note):
    await laptop.start_nigh(fast=True)
    phone = await Phone(air).arrive()
    await laptop.nigh.lists(phone.id)
    await air.quiet()
    since = now()
    await asyncio.sleep(16)

    longest = max(burst.length for burst in laptop.radio.trace.bursts(since, gap=1))
    duty = laptop.radio.trace.duty(since)
    note(f"duty {duty:.0%}, at most {longest:.2f} s between gaps of a second")
    assert longest <= 5
    assert duty > 0.4
    assert (await laptop.status())["fast_clients"]


async def test_a_bonded_mouse_reconnects_while_it_scans_fast(laptop, air, note):
    await laptop.bluez.open_settings(accept=True)
    mouse = await Mouse(air).arrive()
    await laptop.bluez.pair(mouse.address)
    await until("the mouse is an input device", laptop.input_devices)
    await laptop.start_nigh(fast=True)
    mouse.call_only(laptop.address)
    mouse.leave()
    await air.quiet()
    await until("a scan has just begun", lambda: laptop.radio.trace.scans(now() - 0.02))

    woken = now()
    mouse.move(-60)
    await until("the mouse is back", lambda: len(mouse.links) == 2, within=15)
    note(f"back after {mouse.links[1].opened - woken:.1f} s")
    await asyncio.sleep(3)
    assert mouse.links[1].is_open


async def test_a_pause_takes_it_off_the_air_and_ends_by_itself(laptop):
    await laptop.start_nigh(fast=False)
    began = now()
    await laptop.run("nighctl pause --for 8s")
    await laptop.nigh.reaches(OnAir=False)
    await asyncio.sleep(1)

    assert await laptop.advertises(since=now()) > began + 8
    await laptop.nigh.reaches(OnAir=True, Visibility="everyone")
