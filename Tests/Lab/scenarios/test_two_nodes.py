"""A Debian 12 and a Debian 13 laptop, both running Nigh."""

import asyncio
from functools import partial

import pytest

from rig.laptop import Controller
from rig.peers import Beacon, TaggedPeer
from rig.scheme import TagFlags, id_hash
from rig.waiting import now, until


async def on_both(pair, command):
    await asyncio.gather(*(laptop.run(command) for laptop in pair))


async def verify_each_other(pair, air):
    one, other = pair
    await one.nigh.lists(await other.nigh.identifier(), within=90, verified=True)
    await other.nigh.lists(await one.nigh.identifier(), verified=True)
    await air.quiet()


async def choose_who_dials(pair, suite):
    """Swap their keys if need be, so that the laptop of this suite has the lower tag. Returns it, then the other."""
    await on_both(pair, "systemctl start nighd")
    tags = {laptop: id_hash(await laptop.nigh.identifier()) for laptop in pair}
    if min(pair, key=tags.get).suite != suite:
        keys = [await laptop.run("base64 /var/lib/nigh/identity") for laptop in pair]
        for laptop, key in zip(pair, reversed(keys), strict=True):
            await laptop.run(f"echo '{key}' | base64 --decode > /var/lib/nigh/identity")
        await on_both(pair, "systemctl restart nighd")
    return sorted(pair, key=lambda laptop: laptop.suite != suite)


async def test_nodes_started_together_need_one_link_and_then_idle_quietly(pair, air, note):
    await choose_who_dials(pair, "bookworm")
    started = now()
    await on_both(pair, "nighctl start")
    await verify_each_other(pair, air)
    note(f"verified after {now() - started:.1f} s")

    since = now()
    await asyncio.sleep(120)
    assert len(air.links()) == 1
    for laptop in pair:
        duty = laptop.radio.trace.duty(since)
        note(f"{laptop.suite} idles at a duty of {duty:.1%}")
        assert 0.05 < duty <= 0.2
        assert abs((await laptop.status())["scan_duty"] - duty) < 0.07
        assert laptop.radio.trace.pairings_started() == 0
        assert await laptop.departures() == []


@pytest.mark.parametrize("controller", [Controller(extended=False, quirks=False)], ids=str)
async def test_nodes_with_old_controllers_verify_over_one_link_too(pair, air):
    dialler, _ = await choose_who_dials(pair, "trixie")
    await asyncio.gather(*(laptop.start_nigh() for laptop in pair))
    await verify_each_other(pair, air)
    assert [link.central for link in air.links()] == [dialler.radio]


async def test_an_impostor_cannot_move_a_verified_peer_or_keep_it_present(pair, air):
    await choose_who_dials(pair, "trixie")
    await asyncio.gather(*(laptop.start_nigh() for laptop in pair))
    ids = {laptop: await laptop.nigh.identifier() for laptop in pair}
    victims = dict(zip(pair, reversed(ids.values()), strict=True))
    await verify_each_other(pair, air)
    air.separate(*(laptop.radio for laptop in pair), rssi=-99)
    for laptop, victim in victims.items():
        await laptop.nigh.lists(victim, range="far")
        laptop.nigh.signals.clear()

    for victim in victims.values():
        await TaggedPeer(air, identifier=victim, flags=TagFlags.PROVES | TagFlags.SENDS_FRAME).arrive()
        await Beacon(air, victim).arrive()
    await asyncio.sleep(12)
    for laptop, victim in victims.items():
        assert laptop.nigh.signals == []
        assert (await laptop.nigh.lists(victim, within=0, verified=True, range="far"))["rssi_dbm"] < -95

    air.separate(*(laptop.radio for laptop in pair), rssi=None)
    for laptop in pair:
        await until("the real node has left", partial(laptop.nigh.signalled, "PeerLeft"))
