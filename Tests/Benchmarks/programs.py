"""Running Nigh's programs against the simulator."""

import asyncio
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

LISTING_DEADLINE = 900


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

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "NIGH_BUS": self.bus}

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


def nighctl(crowd: Crowd, *words: str) -> bytes:
    done = subprocess.run([crowd.programs / "nighctl", *words], env=crowd.environment, stdout=subprocess.PIPE)
    # With a report, that status only says that the doctor found something.
    if not (words[0] == "doctor" and done.returncode == 1 and done.stdout):
        done.check_returncode()
    return done.stdout


def command_ms(crowd: Crowd, *words: str, runs: int = 31, after: Sequence[str] = ()) -> float:
    """The median for the whole process. `after` is a command that is run, untimed, before each."""
    times = timeit.repeat(
        lambda: nighctl(crowd, *words), lambda: after and nighctl(crowd, *after), number=1, repeat=runs
    )
    return 1000 * statistics.median(times)
