"""Who may use the daemon, with the real polkit and logind."""

import re

from rig.accounts import as_group_member, as_stranger, at_the_seat, switched_away, without_a_seat
from rig.nigh import INTERFACE, NAME, PATH
from rig.peers import Phone
from rig.waiting import until

CALLS = [
    f"{INTERFACE}.GetPeers",
    f"{INTERFACE}.GetFoundDevices",
    f"{INTERFACE}.WaitForChanges \"''\" 0",
    f"{INTERFACE}.Subscribe {{}}",
    f"org.freedesktop.DBus.Properties.Get {INTERFACE} Identifier",
    f"org.freedesktop.DBus.Properties.GetAll {INTERFACE}",
    f"{INTERFACE}.StartDetecting",
    f"{INTERFACE}.SetVisibility everyone 0",
]
TRY_EVERYTHING = "; ".join(
    f"gdbus call --system --dest {NAME} --object-path {PATH} --method {call} 2>&1 > /dev/null && echo allowed"
    for call in CALLS
)


async def answers(laptop, account):
    return re.findall(
        r"^allowed$|org\.[\w.]+\.Error\.\w+", (await laptop.attempt(account(TRY_EVERYTHING))).output, re.M
    )


async def test_only_the_person_at_the_laptop_and_group_nigh_are_let_in(laptop):
    await laptop.run("systemctl start nighd")
    for account in (as_stranger, without_a_seat, switched_away):
        assert await answers(laptop, account) == [f"{NAME}.Error.NotAuthorized"] * len(CALLS), account.__name__
    await laptop.nigh.reaches(Detecting=False, Visibility="none")
    assert (await laptop.attempt(as_stranger("nighctl peers"))).status == 5

    for account in (at_the_seat, as_group_member):
        assert await answers(laptop, account) == ["allowed"] * len(CALLS), account.__name__
    await laptop.nigh.reaches(Detecting=True, Visibility="everyone")


async def test_another_account_overhears_nothing(laptop, air):
    stranger = laptop.spawn(as_stranger("python3 /lab/guest/eavesdrop.py"))
    await stranger.prints("listening")
    await laptop.start_nigh()
    await laptop.nigh.subscribe(fast=True, found_devices=True)
    phone = await Phone(air).arrive()
    await until("a subscriber is told", lambda: {phone.id: "immediate"} in laptop.nigh.signalled("FoundDevices"))
    await laptop.run("nighctl stop; busctl emit /marker org.example.Lab Marker s 'the end'")

    await stranger.prints("the end")
    assert not re.search(f"^{PATH}", stranger.output, re.M)
    assert phone.id not in stranger.output
    assert phone.id not in (await laptop.attempt(as_stranger("journalctl --unit=nighd"))).output
