"""What Nigh and the bleak baseline cost the host, against nigh-sim's stand-in for BlueZ. Prints Markdown tables.

Run it with the lab's Python environment, which has bleak: ~/.cache/nigh-lab/venv/bin/python host.py BIN_DIR
"""

import argparse
import asyncio
import contextlib
import json
import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from programs import LISTING_DEADLINE, Crowd, command_ms, crowd, nighd, running, subscriber
from table import markdown

ADVERTS_A_SECOND = 5  # from each device of a crowd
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


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, metavar="BIN_DIR", help="holds nighd, nighctl and nigh-sim")
    parser.add_argument("--seconds", type=float, default=20, help="for each measurement of CPU time and wake-ups")
    options = parser.parse_args()
    programs, seconds = options.programs.resolve(), options.seconds

    rows = await memory_rows(programs) + await cpu_rows(programs, seconds) + await wakeup_rows(programs, seconds)
    print(markdown(["Measure", "Nigh", "Baseline", "Advantage"], rows), end="\n\n", flush=True)
    header = ["Nodes, `fast`", "Memory", "CPU", "A second, per peer", "Per `found_devices` subscriber", "And per peer"]
    print(markdown(header, [await scaling_row(programs, peers, seconds) for peers in (10, 200, 2000)]))


if __name__ == "__main__":
    asyncio.run(main())
