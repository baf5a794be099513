"""bluetoothd uses freed memory if an advert is withdrawn while it is refreshing it. `laptop` fails on a crash."""

import asyncio

import pytest

from rig import scheme
from rig.friends import befriend, tokens_in
from rig.laptop import either_controller
from rig.waiting import now, until


@pytest.fixture(autouse=True)
async def poisoned_memory(laptop):
    """Makes bluetoothd crash whenever it uses freed memory, and not just now and then."""
    await laptop.run("""
        systemctl set-environment MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0
        systemctl restart bluetooth
        systemctl unset-environment MALLOC_PERTURB_ GLIBC_TUNABLES""")
    await laptop.bluez.powered()
    for number in range(6):
        await befriend(laptop, f"friend{number}")


async def turns_pages(laptop):
    since = now()

    def pages():
        return {tuple(tokens_in(advert.data)) for advert in laptop.radio.trace.adverts(since)} - {()}

    await until("its pages turn", lambda: len(pages()) > 1)


async def test_bluetoothd_survives_withdrawals_while_pages_turn(laptop):
    await laptop.nigh.call("StartDetecting")
    for number in range(30):
        await laptop.nigh.call("SetVisibility", "su", "friends", 0)
        await laptop.nigh.reaches(OnAir=True)
        await asyncio.sleep(0.2 + number * 0.007)
        await laptop.nigh.call("StopBroadcasting")
    await laptop.nigh.call("SetVisibility", "su", "everyone", 0)
    await laptop.advertises(since=now())


@either_controller
async def test_the_advert_follows_the_adapters_discoverability_however_fast_it_changes(laptop, controller):
    await laptop.start_nigh()
    await turns_pages(laptop)
    if not controller.extended:
        # While it scans and broadcasts, the kernel fails such a change.
        await laptop.nigh.call("StopDetecting")
        await laptop.nigh.reaches(Detecting=False)
        await until("it has stopped scanning", laptop.radio.trace.is_resting)
    for number in range(20):
        await laptop.bluez.switch("Discoverable", number % 2 == 0)
        await asyncio.sleep(number * 0.03)
    await laptop.nigh.call("StartDetecting")
    for is_discoverable, flags in ((True, scheme.DUAL_MODE_FLAGS), (False, scheme.LE_ONLY_FLAGS)):
        await laptop.bluez.switch("Discoverable", is_discoverable)
        await until("its flags follow", lambda flags=flags: flags in laptop.radio.trace.invitations()[-1].data)
    await laptop.advertises(since=now())


@pytest.mark.parametrize("ending", ["nighctl stop", "systemctl stop nighd"])
async def test_a_withdrawal_waits_for_a_controller_that_is_seconds_behind(laptop, ending):
    await laptop.nigh.call("SetVisibility", "su", "friends", 0)
    await turns_pages(laptop)
    laptop.radio.command_time, since = 1.0, now()
    await asyncio.sleep(2)
    await laptop.run(ending)
    await until("the advert is withdrawn", lambda: laptop.radio.trace.removed_an_advert(since))
    laptop.radio.command_time = 0
    await laptop.run("nighctl start")
    await turns_pages(laptop)
