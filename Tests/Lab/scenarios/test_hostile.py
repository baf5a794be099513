"""Peers that want more than to be seen."""

import asyncio

from rig.input_devices import Keyboard
from rig.peers import Beacon, TaggedPeer
from rig.scheme import TagFlags
from rig.visitor import Visitor, read_id
from rig.waiting import now, until


async def test_a_peer_that_connects_and_stays_does_not_hide_us_for_long(laptop, air, note):
    await laptop.start_nigh(fast=False)
    await Visitor(air).connect()
    connected = now()

    hidden_for = await laptop.advertises(since=connected + 0.1) - connected
    note(f"hidden for {hidden_for:.1f} s")
    assert hidden_for < 15
    assert await read_id(await Visitor(air).connect()) == await laptop.nigh.identifier()


async def test_a_keyboard_with_our_tag_gets_no_input_device_and_no_prompt(laptop, air):
    await laptop.bluez.open_settings()
    await laptop.start_nigh()
    keyboard = await Keyboard(air).arrive()
    await until("its link has come and gone", lambda: keyboard.links and not keyboard.links[0].is_open)

    assert await laptop.input_devices() == []
    assert laptop.bluez.prompts == []
    assert laptop.radio.trace.pairings_started() == 0


async def test_a_keyboard_that_asks_to_pair_gets_one_prompt_at_most(laptop, air, note):
    """The kernel itself answers a Security Request, on any link, so the first cannot be prevented."""
    await laptop.bluez.open_settings()
    await laptop.start_nigh()
    keyboard = await Keyboard(air, asks_to_pair=True).arrive()
    await until("its link has come and gone", lambda: keyboard.links and not keyboard.links[0].is_open)
    await asyncio.sleep(10)

    note(f"prompts: {laptop.bluez.prompts}")
    assert len(laptop.bluez.prompts) <= 1
    assert await laptop.input_devices() == []
    assert not (await laptop.bluez.device(keyboard.address)).get("Paired")


async def test_a_peer_that_only_repeats_an_id_is_listed_but_not_verified(laptop, air):
    await laptop.start_nigh()
    impostor = TaggedPeer(air, flags=TagFlags.PROVES | TagFlags.SENDS_FRAME)
    await Beacon(air, impostor.id).arrive()
    await laptop.nigh.lists(impostor.id, verified=False)

    await impostor.arrive()
    await until("its link has come and gone", lambda: impostor.links and not impostor.links[0].is_open)
    await asyncio.sleep(1)
    assert not (await laptop.nigh.peers())[impostor.id]["verified"]
