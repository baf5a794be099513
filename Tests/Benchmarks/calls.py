"""Times each verb, bus call and Swift query that answers at once, in a small world and in one at the limits.

Run it with the lab's Python environment: calls.py BIN_DIR
"""

import asyncio
import base64
import hashlib
import json
import os
import statistics
import subprocess
import sys
import time
import uuid
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from dbus_fast import Variant

from programs import Crowd, call, command_ms, crowd, nighctl, nighd
from table import markdown

REGION = "5A1D0FF1-CE00-4000-8000-000000000001/1"
YEAR = 365 * 86400


def invitation() -> str:
    key = Ed25519PrivateKey.generate().public_key().public_bytes_raw()
    check = hashlib.blake2b(b"nigh invitation v1\0" + key, digest_size=16).digest()[:4]
    return "nigh1-" + base64.urlsafe_b64encode(key + check).decode()


def time_verbs(room: Crowd, peer: str) -> dict[str, float]:
    verbs = [
        *(
            "start",
            "status",
            "peers",
            "peers --json",
            "wait PEER",
            "name desk",
            "label PEER desk",
            "calibrate PEER --clear",
        ),
        *(
            "friend list",
            "friend invite",
            "friend add INVITATION",
            "friend mute friend0",
            "friend export",
            "friend import FRIENDS",
        ),
        *("history", "history --json", "history friend0", "history --since 1d"),
        *(
            "place add Office REGION",
            "place list",
            "toss --notify",
            "roster list ROSTER",
            "replay TRACE",
            "board invite",
        ),
        *("board join BOARD", "board leave", "place remove Office", "friend remove friend0", "doctor --json"),
        *("pause", "stop"),
    ]
    undone = {
        "board leave": "board join BOARD",
        "place remove Office": "place add Office REGION",
        "friend remove friend0": "friend add INVITATION --as friend0",
    }
    (room.folder / "invitation.conf").write_bytes(nighctl(room, "board", "invite"))
    words = {
        "PEER": peer,
        "BOARD": str(room.folder / "invitation.conf"),
        "REGION": REGION,
        "INVITATION": json.loads((room.folder / "friends.json").read_text())["friends"][0]["invitation"],
        "FRIENDS": str(room.folder / "friends.json"),
        "ROSTER": str(room.folder / "roster.csv"),
        "TRACE": str(room.folder / "trace.csv"),
    }

    def spelt(verb: str) -> list[str]:
        return [words.get(word, word) for word in verb.split()]

    return {f"`{verb}`": command_ms(room, *spelt(verb), runs=7, after=spelt(undone.get(verb, ""))) for verb in verbs}


def time_swift_client(room: Crowd) -> dict[str, float]:
    lines = subprocess.check_output([room.programs / "nigh-sim", "time-client"], env=room.environment, text=True)
    return {f"`{name}`": float(ms) for name, ms in (line.split("\t") for line in lines.splitlines())}


async def time_calls(room: Crowd, peer: str) -> dict[str, float]:
    """With a Python client, whose decoding of the answer is included."""
    client = await room.client()
    board = nighctl(room, "board", "invite").decode().partition("Board=")[2].split()[0]
    cursor = (await call(client, "GetPeers"))[0]
    friend = next(person for person in (await call(client, "GetPeople"))[0] if person["label"].value == "friend1")
    new_friend = {key: friend[key] for key in ("invitation", "label")}
    calls: list[tuple[str, str, list[Any]]] = [
        *((name, "", []) for name in ("GetFoundDevices", "GetPeers", "GetPeople", "GetInvitation", "GetPlaces")),
        ("GetHistory", "sd", ["", 0.0]),
        ("WaitForChanges", "su", [cursor, 0]),
        ("Subscribe", "a{sv}", [{"fast": Variant("b", True)}]),
        *((name, "", []) for name in ("Unsubscribe", "HoldDetecting", "StartDetecting", "StartBroadcasting")),
        ("SetVisibility", "su", ["everyone", 0]),
        ("HoldVisibility", "s", ["everyone"]),
        ("SetName", "s", ["desk"]),
        ("SetLabel", "ss", [peer, "desk"]),
        ("SetCorrection", "sd", [peer, 1.0]),
        ("ClearHistory", "s", [peer]),
        ("SetPlace", "sssb", ["Office", REGION, "", False]),
        *((name, "as", [[REGION]]) for name in ("MonitorRegions", "RangeBeacons")),
        ("TransmitBeacon", "sib", [REGION, 0, False]),
        ("AcceptChannels", "s", ["topic"]),
        ("SealReport", "ssstxxb", [board, "Office", "2027-01-01", 1, 1, 1, True]),
        ("SignMembership", "says", ["room", bytes(32), "desk"]),
        ("SetMuted", "sb", [friend["id"].value, True]),
        ("RemovePlace", "s", ["Office"]),
        ("RemoveFriend", "s", [friend["id"].value]),
        ("AddFriends", "aa{sv}", [[new_friend]]),
    ]
    undone = {"RemovePlace": "SetPlace", "RemoveFriend": "AddFriends"}
    times = {}
    for name, signature, arguments in calls:
        runs = []
        for _ in range(7):
            for other in (each for each in calls if each[0] == undone.get(name)):
                await call(client, other[0], other[1], *other[2])
            start = time.perf_counter()
            await call(client, name, signature, *arguments)
            runs.append(time.perf_counter() - start)
        times[f"`{name}`"] = 1000 * statistics.median(runs)
    client.disconnect()
    return times


def write_files(folder: Path, friends: int, rows: int) -> None:
    entries = [{"invitation": invitation(), "label": f"friend{number}"} for number in range(friends)]
    (folder / "friends.json").write_text(json.dumps({"version": 1, "friends": entries}))
    people = (f"Desk {number},desk{number}@example.org,{uuid.uuid4()}\n" for number in range(rows))
    (folder / "roster.csv").write_text("name,email,id\n" + "".join(people))
    readings = (f"{number / 5},{-60 - number % 17}\n" for number in range(rows))
    (folder / "trace.csv").write_text("time_s,rssi_dbm\n" + "".join(readings))
    (folder / "nigh").mkdir()
    (folder / "nigh/board.conf").write_text(
        f"[Board]\nBroker=mqtt://localhost\n[Office A]\nBeacon={REGION}\nTimeZone=UTC\n"
    )
    os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_STATE_HOME=str(folder))


async def column(programs: Path, peers: int, friends: int, encounters: int, rows: int) -> dict[str, float]:
    async with crowd(programs, peers, nodes=True) as room:
        write_files(room.folder, friends, rows)
        async with nighd(room):
            people = json.loads(nighctl(room, "friend", "import", str(room.folder / "friends.json"), "--json"))
        ids = [base64.b64encode(person["id"].encode()).decode() for person in people]
        starts = (int(time.time()) - YEAR + YEAR * number // encounters for number in range(encounters))
        lines = (f"{ids[number % friends]} {start} 600 near 7.5\n" for number, start in enumerate(starts))
        (room.folder / "state/history").write_text("nigh-history 1\n" + "".join(lines))
        async with nighd(room):
            peer = json.loads(nighctl(room, "peers", "--json"))[-1]["id"]
            return time_swift_client(room) | await time_calls(room, peer) | time_verbs(room, peer)


async def main() -> None:
    programs = Path(sys.argv[1]).resolve()
    small, large = await column(programs, 10, 5, 50, 30), await column(programs, 2000, 500, 20_000, 10_000)
    print(
        markdown(["", "Small", "Large"], [[name, f"{small[name]:.1f} ms", f"{large[name]:.1f} ms"] for name in small])
    )


if __name__ == "__main__":
    asyncio.run(main())
