"""The bus API, from the clients that people already have."""

import asyncio
import json

from rig.accounts import as_group_member
from rig.nigh import INTERFACE, NAME, PATH
from rig.peers import Phone

BUSCTL = f"busctl --json=short call {NAME} {PATH} {INTERFACE}"
GDBUS = f"gdbus call --system --dest {NAME} --object-path {PATH} --method {INTERFACE}"


async def test_the_first_call_starts_the_daemon(laptop):
    assert await laptop.run("systemctl show --value --property=ActiveState nighd") == "inactive"
    reply = json.loads(await laptop.run(as_group_member(f"{BUSCTL} GetFoundDevices")))
    assert reply == {"type": "a{ss}", "data": [{}]}
    assert await laptop.run("systemctl show --value --property=ActiveState nighd") == "active"


async def test_busctl_gdbus_python_and_a_shell_loop_all_see_a_phone(laptop, air):
    await laptop.run(f"{BUSCTL} StartDetecting; {GDBUS}.StartBroadcasting")
    await laptop.nigh.reaches(Detecting=True, Visibility="everyone", OnAir=True)
    python = laptop.spawn(as_group_member("python3 /lab/guest/python_client.py"))
    shell = laptop.spawn(as_group_member("/lab/guest/follow-changes.sh"))
    await asyncio.gather(python.prints("subscribed"), shell.prints("nothing"))

    phone = await Phone(air).arrive()
    await python.prints(f"arrived {phone.id} immediate")
    await shell.prints(f"arrived {phone.id}")
    assert json.loads(await laptop.run(f"{BUSCTL} GetFoundDevices"))["data"] == [{phone.id: "immediate"}]
    assert await laptop.run(f"{GDBUS}.GetFoundDevices") == f"({{'{phone.id}': 'immediate'}},)"

    phone.leave()
    await shell.prints(f"left {phone.id}")
    assert shell.output.count(phone.id) == 2

    members = await laptop.run(f"busctl introspect {NAME} {PATH} {INTERFACE}")
    assert all(f".{member} " in members for member in ("WaitForChanges", "PeerLeft", "StateReason"))
    refusal = await laptop.attempt(f"{GDBUS}.SetVisibility loudly 0")
    assert f"{NAME}.Error.InvalidArgument" in refusal.errors
