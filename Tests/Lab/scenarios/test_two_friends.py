"""A Debian 12 and a Debian 13 laptop whose users become friends."""

import asyncio
import json
import re
import shlex

from rig.accounts import as_group_member
from rig.friends import Friend
from rig.laptop import either_controller
from rig.waiting import now, until


async def find_each_other(pair, air, visibilities):
    """They come into range at the worst moment, just after a burst. Returns how long it takes from then."""
    radios = [laptop.radio for laptop in pair]
    air.separate(*radios, rssi=None)
    await asyncio.gather(*(laptop.run("nighctl stop") for laptop in pair))
    ids = [await laptop.nigh.identifier() for laptop in reversed(pair)]
    await asyncio.gather(*(each.run(f"nighctl start --{how}") for each, how in zip(pair, visibilities, strict=True)))
    started = now()
    await until("both have scanned", lambda: all(radio.trace.scans(started) for radio in radios))
    await until("both rest", lambda: all(radio.trace.is_resting() for radio in radios))
    air.separate(*radios, rssi=-60)
    started = now()
    await asyncio.gather(*(each.nigh.lists(other, 180, friend=True) for each, other in zip(pair, ids, strict=True)))
    return now() - started


async def test_face_to_face_both_see_one_code_and_then_each_other_in_private(pair, air):
    await asyncio.gather(*(laptop.run(f"nighctl name {laptop.suite}; nighctl start --friends") for laptop in pair))
    command = as_group_member("printf 'y\\nthe other\\n' | nighctl friend add")
    screens = await asyncio.gather(*(laptop.attempt(command) for laptop in pair))
    assert [screen.status for screen in screens] == [0, 0], screens
    assert len({re.search(r"^ +(\d{3} \d{3})$", screen.errors, re.M)[1] for screen in screens}) == 1
    assert 'says "trixie"' in screens[0].errors

    await asyncio.gather(*(laptop.nigh.reaches(Visibility="friends") for laptop in pair))
    await air.quiet()
    links = len(air.links())
    await asyncio.gather(*(laptop.run("systemctl restart nighd") for laptop in pair))
    for laptop, other in zip(pair, reversed(pair), strict=True):
        await laptop.nigh.lists(await other.nigh.identifier(), friend=True, label="the other")
    assert len(air.links()) == links


@either_controller
async def test_people_with_thirty_friends_find_each_other_in_any_mix(pair, air, note):
    for laptop, other in zip(pair, reversed(pair), strict=True):
        invitations = [Friend().invitation for _ in range(29)] + [await other.run("nighctl friend invite")]
        export = json.dumps({"version": 1, "friends": [{"invitation": text} for text in invitations]})
        await laptop.run(f"echo {shlex.quote(export)} | nighctl friend import -")
    for mix in (("friends", "friends"), ("everyone", "friends"), ("friends", "everyone")):
        note(f"{' and '.join(mix)}: found after {await find_each_other(pair, air, mix):.1f} s, idle")
    assert air.links() == []
    await find_each_other(pair, air, ("everyone", "everyone"))
