"""Times the board, attendance and chat: the real programs, on simulated laptops and a real Mosquitto. Prints Markdown.

Run it with the lab's Python environment: apps.py BIN_DIR [board|attendance|chat]...
"""

import asyncio
import contextlib
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any, NamedTuple

from paho.mqtt import publish

from programs import running
from reports import Reporter
from table import markdown

POLLERS = 500


class Laptop(NamedTuple):
    bus: str
    id: str


class Program:
    """A nighctl that prints JSON, with the time of each line."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.lines: list[tuple[float, dict[str, Any]]] = []
        self._reader = asyncio.create_task(self._read())

    def times(self, **wanted: object) -> list[float]:
        return [when for when, line in self.lines if wanted.items() <= line.items()]

    def texts(self) -> list[str]:
        return [line["text"] for _, line in self.lines if line.get("event") == "message"]

    def type(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(f"{line}\n".encode())

    async def _read(self) -> None:
        assert self.process.stdout
        async for line in self.process.stdout:
            self.lines.append((time.monotonic(), json.loads(line)))


class Bench(contextlib.AsyncExitStack):
    """Ends all that it has started."""

    def __init__(self, programs: Path) -> None:
        super().__init__()
        self.programs = programs
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="nigh-bench-")))
        self.environment = {**os.environ, "XDG_CONFIG_HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder)}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.broker_port: int = probe.getsockname()[1]
        self.broker_url = f"mqtt://127.0.0.1:{self.broker_port}"

    async def laptops(self, count: int) -> list[Laptop]:
        command = running(self.programs / "nigh-sim", "laptops", "--count", str(count), stdout=subprocess.PIPE)
        output = (await self.enter_async_context(command)).stdout
        assert output
        return [Laptop(*(await output.readline()).decode().split()) for _ in range(count)]

    async def nighctl(self, laptop: Laptop | None, *words: str | Path) -> Program:
        process = await asyncio.create_subprocess_exec(
            self.programs / "nighctl",
            *words,
            "--json",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self.environment | {"NIGH_BUS": laptop.bus if laptop else ""},
        )
        self.push_async_callback(process.wait)
        self.callback(lambda: process.kill() if process.returncode is None else None)
        return Program(process)

    @contextlib.asynccontextmanager
    async def broker(self) -> AsyncIterator[None]:
        async with running("/usr/sbin/mosquitto", "-p", str(self.broker_port), stderr=subprocess.DEVNULL):
            await asyncio.sleep(0.5)
            yield


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(900):
        while not condition():
            await asyncio.sleep(0.01)


def megabytes(program: Program) -> float:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{program.process.pid}/status").read_text())[0]) / 1024


async def get(port: int, query: str = "") -> tuple[float, bytes]:
    """When the answer was whole, and its body."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET /api/board{query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    length = re.findall(rb"Content-Length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[0]
    body = await reader.readexactly(int(length))
    writer.close()
    return time.monotonic(), body


async def board(bench: Bench, people: int) -> list[list[str]]:
    await bench.enter_async_context(bench.broker())
    (bench.folder / "nigh").mkdir()
    office = "[Office A]\nBeacon=5A1D0FF1-CE00-4000-8000-000000000001\nTimeZone=UTC\n"
    (bench.folder / "nigh/board.conf").write_text(f"[Board]\nRoster=staff.csv\nBroker={bench.broker_url}\n{office}")
    invitation = subprocess.check_output([bench.programs / "nighctl", "board", "invite"], env=bench.environment)
    staff = [Reporter(invitation.decode().partition("Board=")[2].split()[0]) for _ in range(people)]
    rows = (f"Desk {number},desk{number}@example.org,{each.id}\n" for number, each in enumerate(staff))
    (bench.folder / "nigh/staff.csv").write_text("name,email,id\n" + "".join(rows))
    publish.multiple([(each.topic, each.report("A"), 1, True) for each in staff], "127.0.0.1", bench.broker_port)

    start = time.monotonic()
    program = await bench.nighctl(None, "board", "--listen", "0")
    await until(lambda: program.lines)
    port = int(program.lines[0][1]["url"].rpartition(":")[2].strip("/"))
    while len((seen := json.loads((await get(port))[1]))["people"]) < people or seen["offices"][0]["warnings"]:
        await asyncio.sleep(0.2)
    loaded, changes, snapshots = time.monotonic() - start, [], []
    for each in staff[:7]:
        asked = time.monotonic()
        answered, body = await get(port)
        snapshots.append(answered - asked)
        polls = [asyncio.create_task(get(port, f"?after={json.loads(body)['sequence']}")) for _ in range(POLLERS)]
        await asyncio.sleep(1.3)
        report, sent = each.report("A", is_present=False), time.monotonic()
        publish.single(each.topic, report, hostname="127.0.0.1", port=bench.broker_port)
        answers = await asyncio.gather(*polls)
        assert all(len(json.loads(body)["people"]) == 1 for _, body in answers)
        changes.append(max(when for when, _ in answers) - sent)
    title = f"A board of {people:,}, all in"
    return [
        [
            f"{title}: from a report to the last of {POLLERS} waiting clients, worst of 7",
            "250 ms",
            f"{max(changes) * 1000:.0f} ms",
        ],
        ["The whole board after a change, median", "", f"{statistics.median(snapshots) * 1000:.0f} ms"],
        [
            "From its start until it has all from the broker; its memory",
            "",
            f"{loaded:.1f} s; {megabytes(program):.0f} MB",
        ],
    ]


async def attendance(bench: Bench, size: int) -> list[list[str]]:
    teacher, *students = await bench.laptops(1 + size)
    roster = bench.folder / "class.csv"
    roster.write_text("name,id\n" + "".join(f"Seat {number},{each.id}\n" for number, each in enumerate(students)))
    checkins = [await bench.nighctl(student, "checkin") for student in students]
    start = time.monotonic()
    roll = await bench.nighctl(teacher, "attendance", "--roster", roster, "--output", bench.folder / "roll.csv")
    await until(lambda: len(roll.times(proved=True)) == size)
    assert [await each.process.wait() for each in checkins] == [0] * size
    listed = max(roll.times(id=student.id)[0] for student in students) - start
    return [
        [
            f"A class of {size}: all listed, and all proved",
            "30 s, 300 s",
            f"{listed:.1f} s, {roll.lines[-1][0] - start:.1f} s",
        ]
    ]


async def chat(bench: Bench, size: int) -> list[list[str]]:
    """A room too large for the radio goes through the broker, which is restarted while all are talking."""
    first, *others = await bench.laptops(1 + size)
    options = ["--broker", bench.broker_url] if size > 6 else []
    async with bench.broker():
        start = time.monotonic()
        host = await bench.nighctl(first, "chat", "--host", "Hall", *options)
        everyone = [host] + [await bench.nighctl(laptop, "chat", *options) for laptop in others]
        await until(lambda: all(member.times(event="entered") for member in everyone))
        joined, delays = time.monotonic() - start, []
        for number, sender in enumerate(everyone[:7]):
            await asyncio.sleep(1)
            sent = time.monotonic()
            sender.type(f"alone {number}")
            await until(lambda count=number: all(len(member.texts()) > count for member in everyone))  # type: ignore[misc]
            delays.append(max(member.times(text=f"alone {number}")[0] for member in everyone) - sent)
        for number, member in enumerate(everyone):
            for turn in range(3):
                member.type(f"{number} {turn}")
        await until(lambda: len(host.texts()) > 7 + size // 2)
    async with bench.broker():
        await until(lambda: all(len(member.texts()) >= 7 + 3 * len(everyone) for member in everyone))
    wrong = sum(
        member.texts() != host.texts() or len(set(member.texts())) != 7 + 3 * len(everyone) for member in everyone
    )
    return [
        [
            f"A chat of {size} guests over {'Mosquitto' if options else 'the radio'}: all are in after",
            "",
            f"{joined:.0f} s",
        ],
        ["From sending to the last display, median of 7", "", f"{statistics.median(delays) * 1000:.0f} ms"],
        [
            "Members who lose, double or reorder a message when all talk" + " and the broker restarts" * bool(options),
            "0",
            str(wrong),
        ],
    ]


async def main() -> None:
    rows = []
    for job, size in [(board, 30), (board, 10_000), (attendance, 50), (chat, 6), (chat, 100)]:
        if job.__name__ in sys.argv[2:] or not sys.argv[2:]:
            async with Bench(Path(sys.argv[1]).resolve()) as bench:
                rows += await job(bench, size)
    print(markdown(["Measure", "Target", "Found"], rows))


if __name__ == "__main__":
    asyncio.run(main())
