"""Whatever happens to the radio, it is back within 5 s, and nobody is said to have left meanwhile."""

import asyncio

import pytest

from rig.bus import BusError
from rig.laptop import Controller, either_controller
from rig.peers import Peer, Phone
from rig.radio import Radio
from rig.waiting import now, until

OUTAGE = 8  # seconds; a peer unheard for 6 s of listening has left


@pytest.fixture
async def phone(laptop, air):
    """A phone that stays throughout."""
    await laptop.start_nigh()
    phone = await Phone(air).arrive()
    await laptop.nigh.lists(phone.id)
    await air.quiet()
    return phone


@pytest.fixture
def recovers(laptop, phone, note):
    async def check(returned):
        delay = await laptop.advertises(since=returned) - returned
        note(f"on the air after {delay:.1f} s")
        assert delay <= 5
        await laptop.nigh.reaches(State="running", OnAir=True)
        await laptop.nigh.hears_again(phone.id)
        assert await laptop.departures() == []

    return check


async def is_blind_for_a_while(laptop):
    await laptop.nigh.reaches(State="blind", BluetoothAvailable=False, OnAir=False)
    await asyncio.sleep(OUTAGE)


async def radio_returns(laptop):
    """When bluetoothd says that the adapter is powered."""
    await until("the adapter is powered", lambda: laptop.bluez.powered_at > now() - OUTAGE)
    return laptop.bluez.powered_at


async def test_bluetoothd_restarts(laptop, recovers):
    await laptop.run("systemctl mask --runtime --no-reload bluetooth; systemctl stop bluetooth")
    await is_blind_for_a_while(laptop)
    await laptop.run("systemctl unmask --runtime bluetooth; systemctl start bluetooth")
    await recovers(await radio_returns(laptop))


async def test_bluetoothd_starts_late(laptop, air, note):
    await laptop.run("systemctl mask --runtime --now bluetooth; systemctl start nighd")
    await laptop.nigh.call("StartBroadcasting")
    await laptop.nigh.call("StartDetecting")
    await laptop.nigh.reaches(State="blind")
    phone = await Phone(air).arrive()

    await laptop.run("systemctl unmask --runtime bluetooth; systemctl start bluetooth")
    delay = await laptop.advertises() - laptop.bluez.powered_at
    note(f"on the air after {delay:.1f} s")
    assert delay <= 5
    await laptop.nigh.lists(phone.id)


@either_controller
async def test_power_goes_off_and_on(laptop, recovers):
    await laptop.bluez.switch("Powered", False)
    await is_blind_for_a_while(laptop)
    assert not (await laptop.bluez.adapter())["Powered"]
    await laptop.bluez.switch("Powered", True)
    await recovers(await radio_returns(laptop))


async def test_rfkill_blocks_and_unblocks(laptop, recovers):
    await laptop.run("rfkill block bluetooth")
    await is_blind_for_a_while(laptop)
    await laptop.run("rfkill unblock bluetooth")
    await recovers(await radio_returns(laptop))


# With the quirks, Linux 6.1 itself can panic when an adapter goes in the middle of a scan.
@pytest.mark.parametrize("controller", [Controller(quirks=False)], ids=str)
async def test_the_adapter_is_unplugged_and_returns_with_another_number(laptop, air, recovers):
    await laptop.unplug(laptop.radio)
    await is_blind_for_a_while(laptop)
    laptop.plug_in(None)
    laptop.radio = Radio(air, laptop.address, extended=True)
    laptop.plug_in(laptop.radio)
    await recovers(await radio_returns(laptop))
    assert (await laptop.bluez.adapter())["path"] == "/org/bluez/hci1"


async def test_suspend_and_resume(laptop, recovers):
    resumed = await laptop.suspend(seconds=OUTAGE)
    await recovers(resumed)
    assert laptop.radio.trace.scans(resumed)[0].start > resumed + 2  # the user's mouse comes first


async def test_the_wall_clock_jumps(laptop, phone):
    for change in ("+1 day", "-1 day"):
        await laptop.run(f"date --set='{change}'")
        await asyncio.sleep(2)
        await laptop.nigh.hears_again(phone.id)
        assert 0 <= (await laptop.nigh.peers())[phone.id]["age_s"] < 10
    await laptop.advertises(since=now())
    assert [signal.name for signal in laptop.nigh.signals] == ["PeerArrived"]


async def test_it_is_killed_in_the_middle_of_a_read(laptop, air, note):
    await laptop.start_nigh()
    own_id = await laptop.nigh.identifier()
    peer = Peer(air)
    peer.fall_silent()
    await peer.arrive()
    await until("it is asked", lambda: peer.unanswered)

    await laptop.run("systemctl kill --signal=KILL nighd")
    killed = now()
    peer.answer_again()
    await laptop.nigh.reaches(OnAir=True, Identifier=own_id)
    delay = await laptop.advertises(since=now()) - killed
    note(f"on the air after {delay:.1f} s at most")
    await laptop.nigh.subscribe(fast=True)
    await laptop.nigh.lists(peer.id)
    await air.quiet()
    assert await laptop.departures() == []


async def test_the_disk_is_full(laptop, phone):
    await laptop.run("/lab/guest/fill-disk.sh")
    with pytest.raises(BusError, match="NotStored"):
        await laptop.nigh.call("StopBroadcasting")
    await laptop.nigh.reaches(OnAir=False)
    await laptop.nigh.hears_again(phone.id)
    assert not laptop.nigh.signalled("PeerLeft")

    own_id = await laptop.nigh.identifier()
    await laptop.run("systemctl restart nighd")
    await laptop.nigh.reaches(Identifier=own_id, Detecting=True, OnAir=True)  # what was last stored is intact

    await laptop.run("rm /var/tmp/filler")
    await laptop.nigh.call("StopBroadcasting")
    await laptop.run("systemctl restart nighd")
    await laptop.nigh.reaches(Identifier=own_id, Visibility="none")
