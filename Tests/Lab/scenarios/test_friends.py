"""Being visible to friends only, judged from the air."""

import asyncio
import itertools
import json

import pytest

from rig import scheme
from rig.accounts import as_group_member, at_the_seat
from rig.friends import PAGE_HEADER, befriend, tokens_in
from rig.laptop import either_controller, legacy_controller
from rig.packets import address_bytes
from rig.peers import Beacon, Phone
from rig.waiting import now, until


async def wall_time(laptop):
    return float(await laptop.run("date +%s"))


def tokens_sent(laptop, since=0):
    return {token for advert in laptop.radio.trace.adverts(since) for token in tokens_in(advert.data)}


@either_controller
async def test_nothing_constant_is_sent_over_several_rotations(laptop, air, note):
    friends = [await befriend(laptop, f"friend{number}") for number in range(7)]
    phone = await Phone(air).arrive()
    await laptop.run("nighctl start --friends")
    rotations, old = [], set()
    for _ in range(4):
        await until("two new pages are sent", lambda old=old: len(tokens_sent(laptop) - old) >= 10)
        tokens = tokens_sent(laptop) - old
        assert len(tokens) == 10
        time = await wall_time(laptop)
        assert all(friend.recognises(tokens, time) for friend in friends)
        rotations.append(tokens)
        old = old | tokens
        await laptop.run("date --set='+11 minutes'")
    await laptop.run("date --set='-44 minutes'; nighctl stop")

    adverts = laptop.radio.trace.adverts()
    assert not any(advert.connectable for advert in adverts)
    # Only flags, which every such advert has, may come before the page.
    assert all(advert.data.partition(PAGE_HEADER)[0] in (b"", scheme.field(0x01, b"\x04")) for advert in adverts)
    assert {len(tokens_in(advert.data)) for advert in adverts} == {5}
    assert not any(address_bytes(laptop.address) in packet for _, packet in laptop.radio.trace.sent)
    addresses = [{each.address for each in adverts if set(tokens_in(each.data)) <= tokens} for tokens in rotations]
    assert not any(one & other for one, other in itertools.combinations(addresses, 2))
    assert phone.links == []
    note(f"{len(adverts)} adverts from {len(set().union(*addresses))} addresses, with {len(old)} tokens")


@legacy_controller
@pytest.mark.parametrize("fast", [False, True], ids=["idle", "fast"])
async def test_pages_and_the_invitation_take_turns(laptop, fast, note):
    for number in range(16):
        await befriend(laptop, f"friend{number}")
    await laptop.start_nigh(fast=fast)
    since = now()

    def silences():
        times = [advert.time for advert in laptop.radio.trace.invitations(since)]
        return [after - before for before, after in itertools.pairwise(times) if after - before > 2]

    await until("all four pages are sent", lambda: len(tokens_sent(laptop, since)) >= 20, within=120)
    note(f"four pages in {now() - since:.1f} s")
    await until("the invitation has had three turns", lambda: len(silences()) >= 3)
    note(f"the invitation waits for up to {max(silences()):.1f} s")


@legacy_controller
async def test_pages_make_way_so_that_discoverability_can_end_during_a_scan(laptop):
    await befriend(laptop, "tester")
    await laptop.start_nigh()
    trace = laptop.radio.trace
    await until("its page is sent", lambda: tokens_sent(laptop))
    await laptop.bluez.switch("Discoverable", True)
    await until("its page is withdrawn", lambda: not tokens_sent(laptop, now() - 10))
    await until("a scan begins", lambda: any(scan.start > now() - 0.2 for scan in trace.scans(now() - 1)))
    await laptop.bluez.switch("Discoverable", False)
    since = now()
    await until("its page is back", lambda: tokens_sent(laptop, since))
    await laptop.advertises(since)


async def test_a_friends_token_is_known_but_neither_a_replay_nor_a_reflection_is(laptop, air):
    friend = await befriend(laptop, "tester")
    await laptop.run("nighctl start --friends")
    await laptop.nigh.subscribe(fast=True)
    await until("it sends its page", lambda: tokens_sent(laptop))
    time = await wall_time(laptop)
    beacon = await Beacon(air, scheme.new_id()).switch_on()
    for advert in (friend.page(time - 3600), laptop.radio.trace.adverts()[-1].data):
        await beacon.send(advert)
        await asyncio.sleep(5)
    assert await laptop.nigh.peers() == {}

    await beacon.send(friend.page(time + 240))
    await laptop.run(as_group_member("nighctl wait tester --timeout 30"))
    (encounter,) = json.loads(await laptop.run(at_the_seat("nighctl history --since 5m --json")))
    assert (encounter["label"], encounter["range"]) == ("tester", "immediate")
    await laptop.run(at_the_seat("nighctl friend remove tester"))
    assert "dGVzdGVy" not in await laptop.run("cat /var/lib/nigh/*")  # its label, in base 64
    assert await laptop.run("cat /var/lib/nigh/history") == "nigh-history 1"


@either_controller
async def test_tokens_are_withdrawn_while_the_adapter_is_connectable_and_return_fresh(laptop, note):
    await laptop.run("nighctl start --friends")
    before = await until("it sends its page", lambda: tokens_sent(laptop))
    await laptop.run("busctl set-property org.bluez /org/bluez/hci0 org.bluez.Adapter1 DiscoverableTimeout u 3")
    await laptop.bluez.switch("Discoverable", True)
    exposed = now()
    await laptop.nigh.reaches(OnAir=False)
    await asyncio.sleep(6)  # Discoverable times out, and may leave the adapter connectable
    status = await laptop.status()
    note(f"after the timeout: {status['on_air_reason'][:60]}")
    assert status["on_air"] or "permanent address" in status["on_air_reason"]

    if not status["on_air"]:
        await laptop.bluez.switch("Discoverable", True)
        await laptop.bluez.switch("Discoverable", False)
    await laptop.nigh.reaches(OnAir=True)
    since = now()
    after = await until("it sends again", lambda: tokens_sent(laptop, since))
    leaked = [
        advert for advert in laptop.radio.trace.adverts() if advert.address == laptop.address and tokens_in(advert.data)
    ]
    note(f"{len(leaked)} pages left from the permanent address")
    assert all(advert.time < exposed + 1 for advert in leaked)
    assert not after & before
    assert not after & {token for advert in leaked for token in tokens_in(advert.data)}


async def test_the_user_unit_runs_a_hook_for_the_person_at_the_laptop(laptop, air):
    await laptop.start_nigh()
    phone = await Phone(air).arrive()
    await laptop.nigh.lists(phone.id)
    hook = "/home/bob/.config/nigh/hooks/note"
    await laptop.run(f"""
        install -D /dev/stdin {hook} <<< $'#!/bin/sh\\necho "$NIGH_EVENT $NIGH_LABEL" >> /tmp/hook.log'
        install -m 666 /dev/null /tmp/hook.log
        systemctl --global enable nigh-agent; systemctl unmask user@.service; systemctl restart systemd-logind""")
    log = laptop.spawn("tail -f /tmp/hook.log")
    try:
        laptop.spawn(at_the_seat(f"nighctl label {phone.id} 'my phone'; sleep 100"))
        await log.prints("arrived my phone")
        phone.leave()
        await log.prints("left my phone")
    finally:
        await laptop.run("loginctl terminate-user bob; systemctl stop 'user@*'; systemctl mask user@.service")
