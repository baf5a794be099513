"""Every kind of controller."""

import asyncio
import csv

import pytest

from rig import scheme
from rig.laptop import Controller
from rig.peers import Phone

CONTROLLERS = [Controller(extended, quirks) for extended in (True, False) for quirks in (True, False)]


@pytest.mark.parametrize("controller", CONTROLLERS, ids=str)
async def test_it_sees_and_is_seen(laptop, air, controller, note):
    await laptop.start_nigh()
    phone = await Phone(air).arrive()
    await laptop.nigh.lists(phone.id)
    await air.quiet()

    # Left to itself, a controller without the quirks would give one reading in this time.
    recording = await laptop.run(f"nighctl record {phone.id} --for 10s")
    readings = [float(row["rssi_dbm"]) for row in csv.DictReader(recording.splitlines()) if row["rssi_dbm"]]
    note(f"{len(readings)} readings in 10 s")
    assert len(readings) >= 4
    assert set(readings) == {-60}

    own_id = await laptop.nigh.identifier()
    since = laptop.radio.trace.invitations()[-1].time
    await asyncio.sleep(1.5)
    invitation = laptop.radio.trace.invitations()[-1]
    frames = [advert for advert in laptop.radio.trace.adverts() if scheme.frame_body(own_id) in advert.data]
    assert invitation.time > since
    assert scheme.id_hash(own_id) in invitation.data
    assert bool(frames) == controller.extended
    assert not any(frame.connectable for frame in frames)
    assert await laptop.departures() == []
