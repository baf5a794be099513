"""Every kind of peer."""

import asyncio

from rig import scheme
from rig.peers import OtherPhone, Peer, Phone, TaggedPeer
from rig.waiting import until


async def test_background_iphones_are_found_and_a_wrong_guess_costs_one_read(laptop, air):
    await laptop.start_nigh()
    lookalike = await OtherPhone(air, overflow_bit=scheme.OVERFLOW_BIT).arrive()
    bystander = await OtherPhone(air, overflow_bit=scheme.OVERFLOW_BIT - 1).arrive()
    phone = await Phone(air, in_background=True).arrive()
    await laptop.nigh.lists(phone.id)
    await until("the lookalike is tried", lambda: lookalike.links)

    await phone.send(scheme.IPHONE_FLAGS + scheme.field(0xFF, b"\x4c\x00\x10\x02\x0b\x00"))  # other Apple data
    await asyncio.sleep(12)
    assert list(await laptop.nigh.peers()) == [phone.id]
    assert [len(each.links) for each in (phone, lookalike, bystander)] == [1, 1, 0]
    assert laptop.radio.trace.pairings_started() == 0
    assert await laptop.departures() == []


async def test_a_phone_whose_address_rotates_stays_one_peer(laptop, air):
    await laptop.start_nigh()
    phone = await Phone(air).arrive()
    await laptop.nigh.lists(phone.id)
    await air.quiet()

    await phone.rotate_address()
    phone.move(-82)
    await laptop.nigh.finds({phone.id: "near"})
    assert len(phone.links) == 2
    assert len(laptop.nigh.signalled("PeerArrived")) == 1
    assert await laptop.departures() == []


async def test_a_changed_tag_shows_a_new_id_at_an_old_address(laptop, air):
    await laptop.start_nigh()
    peer = await TaggedPeer(air).arrive()
    old_id = peer.id
    await laptop.nigh.lists(old_id)
    await air.quiet()

    await peer.change_id()
    await laptop.nigh.lists(peer.id)
    await until("the old ID has left", lambda: laptop.nigh.signalled("PeerLeft"))
    assert list(await laptop.nigh.peers()) == [peer.id]
    assert len(peer.links) == 2


async def test_a_peer_whose_adapter_is_discoverable_is_read_over_le(laptop, air):
    await laptop.start_nigh()
    peer = Peer(air)
    peer.advert = scheme.DUAL_MODE_FLAGS + scheme.GENERAL_UUID
    await peer.arrive()
    await laptop.nigh.lists(peer.id)
    assert laptop.radio.trace.pages() == 0


async def test_our_advert_says_le_only_again_once_our_adapter_is_no_longer_discoverable(laptop):
    def flags_are(flags):
        return lambda: flags in laptop.radio.trace.invitations()[-1].data

    await laptop.bluez.switch("Discoverable", True)
    await laptop.start_nigh(fast=False)
    assert flags_are(scheme.DUAL_MODE_FLAGS)()
    await laptop.bluez.switch("Discoverable", False)
    await until("the flags say LE only", flags_are(scheme.LE_ONLY_FLAGS))


async def test_the_users_own_phone_is_read_over_its_link_which_is_left_alone(laptop, air):
    await laptop.bluez.open_settings(accept=True)
    phone = await Phone(air).arrive()
    path = await laptop.bluez.pair(phone.address)

    await laptop.start_nigh()
    await laptop.nigh.lists(phone.id)
    await asyncio.sleep(3)
    await laptop.run("systemctl stop nighd")
    await asyncio.sleep(3)  # bluetoothd takes 2 s to act on a Disconnect
    assert [link.is_open for link in phone.links] == [True]
    assert await laptop.bluez.device_is(path, "Paired")


async def test_a_slow_advertiser_is_found_and_does_not_flap(laptop, air):
    await laptop.start_nigh()
    phone = await Phone(air, interval_ms=1280).arrive()
    await laptop.nigh.lists(phone.id)
    await asyncio.sleep(15)
    assert [signal.name for signal in laptop.nigh.signals] == ["PeerArrived"]


async def test_a_peer_that_never_answers_is_given_up_on_and_holds_nobody_up(laptop, air):
    await laptop.start_nigh()
    mute = Peer(air)
    mute.fall_silent()
    await mute.arrive()
    await until("it is asked", lambda: mute.unanswered)

    phone = await Phone(air).arrive()
    await laptop.nigh.lists(phone.id, within=25)  # ATT's own timeout is 30 s
    await until("its link is dropped", lambda: not mute.links[0].is_open)
    assert list(await laptop.nigh.peers()) == [phone.id]
