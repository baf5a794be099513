"""What Nigh and the bleak baseline cost the host, against nigh-sim's stand-in for BlueZ. Prints Markdown tables.

Run it with the lab's Python environment, which has bleak: ~/.cache/nigh-lab/venv/bin/python host.py BIN_DIR
"""

import argparse
import asyncio
import base64
import contextlib
import hashlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from table import markdown

ADVERTS_A_SECOND = 5  # from each device of a crowd
LISTING_DEADLINE = 900
SUBSCRIBERS = 20


@dataclass
class Usage:
    cores: float
    wakeups_a_second: float
    resident_mb: float


async def usage(pid: int, seconds: float) -> Usage:
    """Of all of a process's threads, over the next seconds."""

    def counters() -> tuple[int, int]:
        threads = list(Path(f"/proc/{pid}/task").iterdir())
        nanoseconds = sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads)
        return nanoseconds, sum(status_field(thread, "voluntary_ctxt_switches") for thread in threads)

    before = counters()
    await asyncio.sleep(seconds)
    nanoseconds, wakeups = (end - start for start, end in zip(before, counters(), strict=True))
    return Usage(nanoseconds / 1e9 / seconds, wakeups / seconds, status_field(Path(f"/proc/{pid}"), "VmRSS") / 1024)


def status_field(task: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s+(\d+)", (task / "status").read_text(), re.MULTILINE)[0])


@contextlib.asynccontextmanager
async def running(*command: str | Path, **options: Any) -> AsyncIterator[asyncio.subprocess.Process]:
    process = await asyncio.create_subprocess_exec(*command, **options)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


@dataclass
class Crowd:
    programs: Path
    folder: Path
    peers: int

    @property
    def bus(self) -> str:
        return f"unix:path={self.folder}/bus"

    async def client(self) -> MessageBus:
        return await MessageBus(self.bus).connect()


@contextlib.asynccontextmanager
async def crowd(programs: Path, peers: int, strangers: int = 0, nodes: bool = False) -> AsyncIterator[Crowd]:
    with tempfile.TemporaryDirectory(prefix="nigh-bench-") as folder:
        options = ["--dir", folder, "--peers", str(peers), "--strangers", str(strangers), *["--nodes"] * nodes]
        async with running(programs / "nigh-sim", "crowd", *options, stdout=subprocess.PIPE) as simulator:
            assert simulator.stdout
            if await simulator.stdout.readline() != b"ready\n":
                sys.exit("nigh-sim crowd did not start.")
            yield Crowd(programs, Path(folder), peers)


async def call(client: MessageBus, member: str, signature: str = "", *body: Any) -> Any:
    address = "org.nigh.Nigh1", "/org/nigh/Nigh1", "org.nigh.Nigh1.Manager"
    reply = await client.call(Message(*address, member, signature=signature, body=list(body)))
    if reply.message_type == MessageType.ERROR:
        raise ConnectionError(f"{member}: {reply.error_name} {reply.body}")
    return reply.body


@contextlib.asynccontextmanager
async def subscriber(crowd: Crowd, option: str) -> AsyncIterator[MessageBus]:
    client = await crowd.client()
    await call(client, "Subscribe", "a{sv}", {option: Variant("b", True)})
    yield client
    client.disconnect()


@contextlib.asynccontextmanager
async def nighd(crowd: Crowd) -> AsyncIterator[int]:
    """The process ID of a daemon that is on the air, has listed every peer, and has no client."""
    options: list[str | Path] = ["--bus", crowd.bus, "--state-dir", crowd.folder / "state", "--config", "/dev/null"]
    command = [crowd.programs / "nighd", *options, "--simulated-radio", crowd.folder]
    async with running(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as daemon:
        client = await crowd.client()
        async with asyncio.timeout(30):
            while True:
                with contextlib.suppress(ConnectionError):
                    await call(client, "StartDetecting")
                    break
                await asyncio.sleep(0.1)
        await call(client, "StartBroadcasting")
        async with subscriber(crowd, "fast"), asyncio.timeout(LISTING_DEADLINE):
            while len((await call(client, "GetFoundDevices"))[0]) < crowd.peers:
                await asyncio.sleep(1)
        client.disconnect()
        yield daemon.pid


@contextlib.asynccontextmanager
async def baseline(crowd: Crowd) -> AsyncIterator[int]:
    """The process ID of a baseline that has listed every peer."""
    script = Path(__file__).with_name("baseline.py")
    environment = {**os.environ, "DBUS_SYSTEM_BUS_ADDRESS": crowd.bus}
    async with running(sys.executable, script, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        listed: set[str] = set()
        async with asyncio.timeout(LISTING_DEADLINE):
            while True:
                event = json.loads(await process.stdout.readline())
                if event["event"] == "arrived":
                    listed.add(event["id"])
                elif event["event"] == "scanning" and len(listed) == crowd.peers:
                    break
        # Keep reading, or a full pipe would stop it.
        reader = asyncio.create_task(process.stdout.read())
        yield process.pid
        reader.cancel()
        await asyncio.wait([reader])


def nighctl(crowd: Crowd, *words: str) -> bytes:
    return subprocess.check_output([crowd.programs / "nighctl", *words], env={**os.environ, "NIGH_BUS": crowd.bus})


def command_ms(crowd: Crowd, *words: str, runs: int = 31) -> float:
    """The median for the whole process."""
    return 1000 * statistics.median(timeit.repeat(lambda: nighctl(crowd, *words), number=1, repeat=runs))


async def memory_rows(programs: Path) -> list[list[str]]:
    async with crowd(programs, 200) as room, nighd(room) as pid, subscriber(room, "fast"):
        ours = (await usage(pid, 5)).resident_mb
        milliseconds = command_ms(room, "peers")
    async with crowd(programs, 200) as room, baseline(room) as pid:
        theirs = (await usage(pid, 5)).resident_mb
    return [
        ["Resident memory with 200 peers", f"{ours:.1f} MB", f"{theirs:.1f} MB", f"{theirs / ours:.1f}x"],
        ["`nighctl peers` with 200 peers, whole process, median", f"{milliseconds:.1f} ms", "", ""],
    ]


async def cpu_rows(programs: Path, seconds: float) -> list[list[str]]:
    peers = 20
    strangers = 2000 // ADVERTS_A_SECOND - peers
    async with crowd(programs, peers, strangers) as room, nighd(room) as pid:
        async with subscriber(room, "fast"):
            fast = (await usage(pid, seconds)).cores
        idle = (await usage(pid, seconds)).cores
    async with crowd(programs, peers, strangers) as room, baseline(room) as pid:
        theirs = (await usage(pid, seconds)).cores
    title = f"CPU at 2,000 adverts a second, from {peers} peers and {strangers} strangers"
    return [
        [f"{title}, `fast`", f"{fast:.2%}", f"{theirs:.2%}", f"{theirs / fast:.1f}x"],
        ["The same with no subscriber", f"{idle:.2%}", f"{theirs:.2%}", f"{theirs / idle:.1f}x"],
    ]


async def wakeup_rows(programs: Path, seconds: float) -> list[list[str]]:
    rates = []
    for contender in (nighd, baseline):
        async with crowd(programs, 0) as room, contender(room) as pid:
            await asyncio.sleep(5)
            rates.append(f"{(await usage(pid, seconds)).wakeups_a_second:.2f}")
    return [["Wake-ups a second, timers and bus together, with nobody near and no client", *rates, ""]]


async def scaling_row(programs: Path, peers: int, seconds: float) -> list[str]:
    async with crowd(programs, peers, nodes=True) as room, nighd(room) as pid, subscriber(room, "fast"):
        alone = await usage(pid, seconds)
        async with contextlib.AsyncExitStack() as stack:
            for _ in range(SUBSCRIBERS):
                await stack.enter_async_context(subscriber(room, "found_devices"))
            watched = await usage(pid, seconds)
    per_subscriber = (watched.cores - alone.cores) / SUBSCRIBERS
    return [
        f"{peers:,}",
        f"{alone.resident_mb:.1f} MB",
        f"{alone.cores:.2%}",
        f"{alone.cores / peers * 1e6:.0f} µs",
        f"{per_subscriber * 1e6:.0f} µs",
        f"{per_subscriber / peers * 1e6:.2f} µs",
    ]


def invitation() -> str:
    key = Ed25519PrivateKey.generate().public_key().public_bytes_raw()
    check = hashlib.blake2b(b"nigh invitation v1\0" + key, digest_size=16).digest()[:4]
    return "nigh1-" + base64.urlsafe_b64encode(key + check).decode()


async def command_column(programs: Path, peers: int, friends: int, encounters: int) -> dict[str, float]:
    async with crowd(programs, peers, nodes=True) as room:
        export = room.folder / "friends.json"
        entries = [{"invitation": invitation(), "label": f"friend {number}"} for number in range(friends)]
        export.write_text(json.dumps({"version": 1, "friends": entries}))
        async with nighd(room):
            times = {"friend import": command_ms(room, "friend", "import", str(export), runs=1)}
            people = json.loads(nighctl(room, "friend", "list", "--json"))
        ids = [base64.b64encode(person["id"].encode()).decode() for person in people]
        lines = (
            f"{ids[number % friends]} {1_700_000_000 + 1500 * number} 600 near 7.5\n" for number in range(encounters)
        )
        (room.folder / "state/history").write_text("nigh-history 1\n" + "".join(lines))
        async with nighd(room):
            commands = [
                "status",
                "peers",
                "peers --json",
                "friend list",
                "history",
                "history --json",
                "history --since 1d",
            ]
            times |= {command: command_ms(room, *command.split(), runs=7) for command in commands}
            times["label"] = command_ms(room, "label", "friend 0", "friend 0", runs=7)
    return times


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, metavar="BIN_DIR", help="holds nighd, nighctl and nigh-sim")
    parser.add_argument("--seconds", type=float, default=20, help="for each measurement of CPU time and wake-ups")
    options = parser.parse_args()
    programs, seconds = options.programs.resolve(), options.seconds

    rows = await memory_rows(programs) + await cpu_rows(programs, seconds) + await wakeup_rows(programs, seconds)
    print(markdown(["Measure", "Nigh", "Baseline", "Advantage"], rows), end="\n\n", flush=True)
    header = ["Nodes, `fast`", "Memory", "CPU", "A second, per peer", "Per `found_devices` subscriber", "And per peer"]
    print(markdown(header, [await scaling_row(programs, peers, seconds) for peers in (10, 200, 2000)]), end="\n\n")
    small, large = await command_column(programs, 10, 5, 50), await command_column(programs, 2000, 500, 20_000)
    header = ["`nighctl`", "10 peers, 5 friends, 50 encounters", "2,000, 500 and 20,000"]
    print(markdown(header, [[f"`{name}`", f"{small[name]:.0f} ms", f"{large[name]:.0f} ms"] for name in small]))


if __name__ == "__main__":
    asyncio.run(main())
