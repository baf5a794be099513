"""Attendance, chat and the toss between laptops that are fresh from installation."""

import asyncio
import itertools
import statistics

from rig.accounts import as_group_member
from rig.broker import SIGN_IN, Broker
from rig.guest import booted
from rig.laptop import Controller, Laptop, either_controller
from rig.typist import Typist
from rig.waiting import now


async def converse(everyone, rounds):
    """Each speaks in turn, the host first, and ends with a message of the greatest length. Returns the delays."""
    delays = {"host to guest": [], "guest to host": [], "guest to guest": []}
    short = [f"message {number}" for number in range(rounds * len(everyone))]
    texts = short + [str(number).ljust(2000, "x") for number in range(len(everyone))]
    for text, sender in zip(texts, itertools.cycle(everyone)):
        sent = await sender.type(text)
        for reader in everyone:
            shown, _ = await reader.sees(event="message", text=text)
            if reader is not sender and text in short:
                ends = ["host" if member is everyone[0] else "guest" for member in (sender, reader)]
                delays[" to ".join(ends)].append(shown - sent)
    for member in everyone:
        assert [event["text"] for _, event in member.events(event="message")] == texts
        assert member.events(event="left") == []
    delays["all"] = [delay for some in delays.values() for delay in some]
    return ", ".join(f"{way} {statistics.median(some) * 1000:.0f} ms" for way, some in delays.items())


@either_controller
async def test_a_student_is_enrolled_and_then_marked_present(pair, note):
    student, teacher = pair
    await student.run("nighctl name 'Seat 1'")
    await teacher.run("printf 'Seat 1\\nSeat 2\\n' > /tmp/class.csv")
    for command in ("roster enrol /tmp/class.csv --yes", "attendance --roster /tmp/class.csv --output -"):
        roll, started = teacher.spawn(f"exec nighctl {command}"), now()
        checkin = await student.spawn(as_group_member("nighctl checkin")).finished()
        assert checkin.status == 0, checkin
        note(f"{command.split()[0]}: checked in after {now() - started:.1f} s")
        assert (await roll.stop()).status == 0, roll
    rows = [line.split(",") for line in roll.output.splitlines()[1:]]
    assert [(row[0], row[3], row[7]) for row in rows] == [("Seat 1", "present", "yes"), ("Seat 2", "unknown", "no")]
    for laptop in pair:
        await laptop.nigh.reaches(State="stopped", Visibility="none")


@either_controller
async def test_a_guest_leaves_and_rejoins_by_itself(pair, air):
    host = Typist(pair[0], "nighctl chat --host 'Table 4' --json")
    guest = Typist(pair[1], "nighctl chat --json")
    for turn in (1, 2):
        await guest.sees(turn, event="entered", room="Table 4")
        text = f"{turn} " + "é" * 990
        await guest.type(text)
        await host.sees(event="message", text=text, id=await pair[1].nigh.identifier())
        await guest.sees(event="message", text=text)
        if turn == 1:
            air.separate(pair[0].radio, pair[1].radio, rssi=None)
            await guest.sees(event="away")
            await host.sees(event="left")
            air.separate(pair[0].radio, pair[1].radio, rssi=-82)
    assert (await host.sees(2, event="joined"))[1]["range"] == "near"
    assert not any("é".encode() * 8 in packet for laptop in pair for _, packet in laptop.radio.trace.sent)
    assert [laptop.radio.trace.pairings_started() for laptop in pair] == [0, 0]
    await host.process.stop()
    assert (await guest.process.finished()).status == 0
    await pair[1].nigh.reaches(State="stopped", Visibility="none")


async def test_a_room_on_a_broker_needs_no_link_and_outlives_its_restart(pair, air):
    """Each Debian's libmosquitto meets the loss of a TLS connection in its own way."""
    broker = await Broker.set_up(*pair)
    await broker.start()
    host = Typist(pair[0], f"nighctl chat --host Hall --broker {broker.url} {SIGN_IN} --json")
    guest = Typist(pair[1], f"nighctl chat --broker {broker.url} {SIGN_IN} --json")
    await guest.sees(event="entered", room="Hall")
    await pair[1].nigh.reaches(Visibility="none", OnAir=False)
    await air.quiet()
    links = len(air.links())

    await guest.type("before")
    await host.sees(event="message", text="before")
    await broker.kill()
    await guest.type("meanwhile")
    await broker.start()
    await host.sees(event="message", text="meanwhile")
    await host.type("after")
    for member in (host, guest):
        await member.sees(event="message", text="after")
        assert [event["text"] for _, event in member.events(event="message")] == ["before", "meanwhile", "after"]
    assert len(air.links()) == links

    air.separate(pair[0].radio, pair[1].radio, rssi=None)
    await guest.sees(event="away")
    await host.sees(event="left")


@either_controller
async def test_one_laptop_tosses_and_the_other_catches(pair, air, note):
    host, guest = Typist(pair[0], "nighctl toss --host --json"), Typist(pair[1], "nighctl toss --once --json")
    await host.sees(event="guests", count=1)
    thrown = await host.type("")
    caught, result = await guest.sees(event="won")
    note(f"caught after {caught - thrown:.1f} s")
    assert result["number"] == (await host.sees(event="tossed"))[1]["number"]
    assert (await guest.process.finished()).status == 0
    assert air.links() == []


async def test_a_host_and_two_guests(pair, air, contents, note):
    async with booted("trixie", contents) as machine:
        third = await Laptop.fresh(machine, air, Controller(), address="00:AA:00:00:00:14")
        try:
            host = Typist(pair[1], "nighctl chat --host 'Table 4' --json")
            everyone = [host, *(Typist(laptop, "nighctl chat --json") for laptop in (pair[0], third))]
            await asyncio.gather(*(member.sees(event="entered") for member in everyone))
            await host.sees(2, event="joined")
            note(await converse(everyone, rounds=6))
        finally:
            await third.close()


async def test_six_guests_fill_a_room_and_one_comes_back(crowd, air, note):
    host, started = Typist(crowd[0], "nighctl chat --host 'Table 4' --json"), now()
    everyone = [host, *(Typist(laptop, "nighctl chat --json") for laptop in crowd[1:7])]
    await asyncio.gather(*(member.sees(event="entered") for member in everyone))
    note(f"all are in after {now() - started:.0f} s")
    note(await converse(everyone, rounds=3))
    seventh = await Typist(crowd[7], "nighctl chat --json").process.finished()
    assert seventh.status == 1
    assert "full" in seventh.errors

    air.separate(crowd[0].radio, crowd[2].radio, rssi=None)
    await everyone[2].sees(event="away")
    await host.sees(event="left")
    air.separate(crowd[0].radio, crowd[2].radio, rssi=-70)
    await everyone[2].sees(2, event="entered")
    assert len(host.events(event="left")) == 1
