"""Beacons, places and the bouquet toss."""

import json

from rig.accounts import as_group_member
from rig.beacons import AppGuest, AppHost, Transmitter, altbeacon, ibeacon, parse_ibeacon
from rig.laptop import either_controller
from rig.typist import Typist
from rig.waiting import now, until

OFFICE = "5a1d0ff1-ce00-4000-8000-000000000001"


async def test_a_fresh_install_lists_both_formats_and_sends_nothing(laptop, air):
    await Transmitter(air, ibeacon(OFFICE, 258, 3)).arrive(-55)
    await Transmitter(air, altbeacon(OFFICE, 65535, 1024)).arrive(-85)
    heard = json.loads(await laptop.run("nighctl beacons --json"))
    assert [(each["format"], each["uuid"], each["major"], each["minor"], each["range"]) for each in heard] == [
        ("ibeacon", OFFICE.upper(), 258, 3, "immediate"),
        ("altbeacon", OFFICE.upper(), 65535, 1024, "near"),
    ]
    await laptop.nigh.reaches(State="stopped")
    assert laptop.radio.trace.adverts() == []


@either_controller
async def test_another_parser_reads_our_beacon_until_the_user_stops_it(laptop):
    await laptop.run("nighctl start --hidden")
    await laptop.nigh.subscribe(fast=True)
    command = laptop.spawn(f"nighctl beacon transmit {OFFICE}/258/3 --power -64")
    for restart in ("true", "systemctl restart nighd"):
        await laptop.run(restart)
        since = now()
        sent = await until("a beacon is sent", lambda since=since: laptop.radio.trace.adverts(since))
        assert parse_ibeacon(sent[0].data) == (OFFICE, 258, 3, -64)
    await laptop.run("nighctl stop")
    assert (await command.finished()).status == 4
    await until("it is silent", lambda: not laptop.radio.trace.adverts(now() - 3))
    assert not [each for each in laptop.radio.trace.adverts() if each.connectable or each.address == laptop.address]


async def test_the_visibility_of_a_place_does_not_outlast_a_sleep(laptop, air):
    await laptop.run(f"nighctl start --friends; nighctl place add Office {OFFICE}/1 --visibility everyone")
    await laptop.nigh.subscribe(fast=True)
    beacon = await Transmitter(air, ibeacon(OFFICE, 1)).arrive()
    await laptop.advertises()
    beacon.leave()
    await laptop.suspend(3)
    await until("it has exited", lambda: len(laptop.nigh.signalled("PlaceChanged")) == 2)
    assert [event["event"] for event in laptop.nigh.signalled("PlaceChanged")] == ["entered", "exited"]
    assert laptop.radio.trace.invitations(laptop.radio.trace.last_reset) == []
    assert "Office" not in await laptop.journal("--unit=nighd")
    beacon.move(-60)
    await laptop.advertises(now())


async def test_the_agent_runs_a_hook_for_a_place_and_announces_a_toss(laptop, air):
    await laptop.run(f"nighctl start --hidden; nighctl place add Office {OFFICE}/1; nighctl toss --notify")
    await laptop.nigh.subscribe(fast=True)
    agent = laptop.spawn(
        as_group_member("""
            export HOME=$(mktemp -d)
            install -D /dev/stdin ~/.config/nigh/hooks/note <<< $'#!/bin/sh\\necho "$NIGH_EVENT $NIGH_PLACE"'
            exec dbus-run-session python3 /lab/guest/desktop.py nighctl agent""")
    )
    beacon = await Transmitter(air, ibeacon(OFFICE, 1)).arrive()
    await agent.prints("entered Office")
    await AppHost(air).arrive()
    await agent.prints("notified: Someone near is about to toss a bouquet")
    beacon.leave()
    await agent.prints("exited Office")
    assert agent.output.count("notified") == 1


@either_controller
async def test_a_guest_with_the_app_catches_our_toss(laptop, air, note):
    host = Typist(laptop, "nighctl toss --host --json")
    guest = await AppGuest(air).arrive()
    await host.sees(event="guests", count=1)
    await until("the guest hears the host", lambda: guest.majors)
    assert set(guest.majors) == {0}
    thrown = await host.type("")
    await until("the guest has won", lambda: guest.major in guest.majors)
    note(f"the app hears the result after {now() - thrown:.1f} s")


@either_controller
async def test_we_catch_the_toss_of_a_host_with_the_app(laptop, air, note):
    guest = Typist(laptop, "nighctl toss --json")
    host = await AppHost(air).arrive()
    await until("the host hears the guest", lambda: host.majors)
    for turn, (major, result) in enumerate([(host.majors[0], "won"), (host.majors[0] % 65535 + 1, "lost")], 1):
        await guest.sees(turn, event="joined")
        await host.announce(major)
        thrown = now()
        note(f"{result} after {(await guest.sees(event=result))[0] - thrown:.1f} s")
        await host.announce(0)
    await guest.process.stop()
    await laptop.nigh.reaches(State="stopped", Transmitting=False)
    assert not laptop.radio.trace.invitations()
