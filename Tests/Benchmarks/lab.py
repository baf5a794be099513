"""How fast Nigh and the bleak baseline find peers, on real BlueZ. Run it with Tests/Lab/bench.sh.

Each has a guest and an air of its own, and both meet the same peers. The phones do not protect their battery level,
because that stalls the baseline. The nodes are stand-ins that send a node's two adverts and serve its ID.
"""

import argparse
import asyncio
import contextlib
import csv
import json
import sys
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path

from rig import scheme
from rig.air import Air
from rig.guest import Guest, booted
from rig.laptop import Controller, Laptop
from rig.paths import SUITES
from rig.peers import Beacon, Device, Peer, TaggedPeer
from rig.waiting import now, until
from table import markdown

FAST_CYCLE = 5  # seconds from one of Nigh's fast bursts to the next
PHONES_DEADLINE, ROOM_DEADLINE = 45, 25
READING_TIME = 21  # two of the kernel's scans, at the start of which a filtering controller forgets what it heard


@dataclass(frozen=True)
class Setting:
    interval_ms: int
    extended: bool

    def __str__(self) -> str:
        return f"{self.interval_ms} ms, {'extended' if self.extended else 'legacy'}"


SETTINGS = [Setting(200, True), Setting(1280, True), Setting(200, False)]


@dataclass(frozen=True)
class Figure:
    value: float
    text: str
    is_bound: bool = False
    """The deadline came first, so the true time is longer."""


class Contender(ABC):
    def __init__(self, laptop: Laptop) -> None:
        self.laptop = laptop

    @abstractmethod
    async def start(self) -> None: ...

    @abstractmethod
    def arrivals(self) -> dict[str, float]:
        """When the host heard of each ID."""

    @abstractmethod
    async def count_readings(self, identifier: str) -> int: ...


class FastNigh(Contender):
    async def start(self) -> None:
        await self.laptop.start_nigh(fast=True)

    def arrivals(self) -> dict[str, float]:
        signals = reversed(self.laptop.nigh.signals)
        return {signal.body["id"]: signal.time for signal in signals if signal.name == "PeerArrived"}

    async def count_readings(self, identifier: str) -> int:
        recording = await self.laptop.run(f"nighctl record {identifier} --for {READING_TIME}s")
        return sum(bool(row["rssi_dbm"]) for row in csv.DictReader(recording.splitlines()))


class IdleNigh(FastNigh):
    async def start(self) -> None:
        await self.laptop.start_nigh(fast=False)
        # The worst moment to walk in is just after a burst.
        await until("it scans", self.laptop.radio.trace.scans)
        await until("it rests", lambda: not self.laptop.radio.trace.scans(now() - 0.5))


class Baseline(Contender):
    options = ""

    async def start(self) -> None:
        self.process = self.laptop.spawn(f"python3 /lab/benchmarks/baseline.py {self.options}")
        await self.process.prints("scanning")

    def arrivals(self) -> dict[str, float]:
        assert self.process.status is None, self.process
        return {json.loads(line)["id"]: when for when, line in reversed(self.process.lines) if '"arrived"' in line}

    async def count_readings(self, identifier: str) -> int:
        since = now()
        await asyncio.sleep(READING_TIME)
        return sum(when > since and '"reading"' in line and identifier in line for when, line in self.process.lines)


class ReadingBaseline(Baseline):
    options = "--readings"


@dataclass
class Group:
    """The peers of one measurement, and all their radios."""

    ids: list[str]
    devices: list[Device]


def phones(air: Air, setting: Setting, count: int) -> Group:
    peers = [Peer(air, setting.interval_ms) for _ in range(count)]
    for peer in peers:
        peer.public_address = False
        peer.advert = scheme.IPHONE_FLAGS + scheme.GENERAL_UUID
    return Group([peer.id for peer in peers], [*peers])


def nodes(air: Air, setting: Setting, count: int) -> Group:
    """A node on a legacy controller sends no identity frame."""
    flags = scheme.TagFlags.SENDS_FRAME if setting.extended else scheme.TagFlags.NONE
    peers = [TaggedPeer(air, setting.interval_ms, flags=flags) for _ in range(count)]
    beacons = [Beacon(air, peer.id, setting.interval_ms) for peer in peers if setting.extended]
    return Group([peer.id for peer in peers], [*peers, *beacons])


async def time_to_list(contender: Contender, setting: Setting, group: Group, deadline: float) -> Figure:
    """From the group's first advert until all of it is listed."""
    for device in group.devices:
        await device.switch_on()
    began = now()
    for number, device in enumerate(group.devices):
        # Spread over one interval, as independent devices are.
        await asyncio.sleep(began + number / len(group.devices) * setting.interval_ms / 1000 - now())
        await device.arrive()
    while not set(group.ids) <= contender.arrivals().keys() and now() < began + deadline:
        await asyncio.sleep(0.05)
    times = [when for identifier, when in contender.arrivals().items() if identifier in group.ids]
    if len(times) < len(group.ids):
        return Figure(deadline, f"{len(times)} of {len(group.ids)} in {deadline:g} s", is_bound=True)
    seconds = max(times) - min(advert.time for device in group.devices for advert in device.radio.trace.adverts()[:1])
    return Figure(seconds, f"{seconds:.2f} s")


@dataclass
class Bench:
    """One guest's measurements in one setting."""

    guest: Guest
    setting: Setting

    @contextlib.asynccontextmanager
    async def running(self, kind: type[Contender], quirks: bool = True) -> AsyncIterator[Contender]:
        air = Air()
        laptop = await Laptop.fresh(self.guest, air, Controller(self.setting.extended, quirks))
        contender = kind(laptop)
        await contender.start()
        yield contender
        await laptop.close()
        air.close()

    async def one_by_one(
        self, kind: type[Contender], make: Callable[[Air, Setting, int], Group], trials: int
    ) -> Figure:
        figures = []
        async with self.running(kind) as contender:
            for trial in range(trials):
                # Evenly over a cycle, so that some peers arrive in the gap between bursts.
                await asyncio.sleep((trial + 0.5) / trials * FAST_CYCLE)
                group = make(contender.laptop.air, self.setting, 1)
                figures.append(await time_to_list(contender, self.setting, group, ROOM_DEADLINE))
        return sorted(figures, key=lambda figure: figure.value)[trials // 2]

    async def at_once(
        self, kind: type[Contender], make: Callable[[Air, Setting, int], Group], count: int, deadline: float
    ) -> Figure:
        async with self.running(kind) as contender:
            return await time_to_list(
                contender, self.setting, make(contender.laptop.air, self.setting, count), deadline
            )

    async def readings(self, kind: type[Contender]) -> Figure:
        async with self.running(kind, quirks=False) as contender:
            group = phones(contender.laptop.air, self.setting, 1)
            await time_to_list(contender, self.setting, group, ROOM_DEADLINE)
            count = await contender.count_readings(group.ids[0])
        return Figure(count, f"{count} in {READING_TIME} s")


async def measure(guest: Guest, is_nigh: bool, trials: int, room: int) -> dict[tuple[str, Setting], Figure]:
    kind = FastNigh if is_nigh else Baseline
    figures: dict[tuple[str, Setting], Figure] = {}
    for setting in SETTINGS:
        print(f"Measuring {'Nigh' if is_nigh else 'the baseline'}: {setting}", file=sys.stderr)
        bench = Bench(guest, setting)
        figures["phone", setting] = await bench.one_by_one(kind, phones, trials)
        figures["node", setting] = await bench.one_by_one(kind, nodes, trials)
        figures["phones", setting] = await bench.at_once(kind, phones, 10, PHONES_DEADLINE)
        figures["room", setting] = await bench.at_once(kind, nodes, room, ROOM_DEADLINE)
        if is_nigh:
            figures["idle room", setting] = await bench.at_once(IdleNigh, nodes, room, ROOM_DEADLINE)
        figures["readings", setting] = await bench.readings(FastNigh if is_nigh else ReadingBaseline)
    return figures


def advantage(row: str, nigh: Figure, baseline: Figure | None) -> str:
    if baseline is None or nigh.is_bound:
        return ""
    if row == "readings":
        return f"{nigh.value / baseline.value:.1f}x" if baseline.value else ""
    return f"{'over ' if baseline.is_bound else ''}{baseline.value / nigh.value:.1f}x"


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", type=Path, help="the installed tree")
    parser.add_argument("--suite", choices=SUITES, default="trixie")
    parser.add_argument("--trials", type=int, default=5, help="for each median")
    parser.add_argument("--room", type=int, default=24, help="nodes in the room; the air carries 50 adverts at most")
    options = parser.parse_args()

    contents = {"stage": options.stage, "benchmarks": Path(__file__).parent}

    async def contend(is_nigh: bool) -> dict[tuple[str, Setting], Figure]:
        async with booted(options.suite, contents) as guest:
            return await measure(guest, is_nigh, options.trials, options.room)

    nigh, baseline = await asyncio.gather(contend(is_nigh=True), contend(is_nigh=False))
    titles = {
        "phone": f"A phone's first advert to listed, median of {options.trials}",
        "node": "The same for a Nigh node",
        "phones": "Ten phones at once, all listed",
        "room": f"A room of {options.room} nodes, all listed",
        "idle room": "The same when idle, just after a burst",
        "readings": "Readings on a controller that filters duplicates",
    }
    rows = []
    for row, title in titles.items():
        for setting in SETTINGS:
            ours, theirs = nigh[row, setting], baseline.get((row, setting))
            label = title if setting == SETTINGS[0] else ""
            rows.append([label, str(setting), ours.text, theirs.text if theirs else "", advantage(row, ours, theirs)])
    print(markdown([f"Measure ({options.suite})", "Adverts, controller", "Nigh", "Baseline", "Advantage"], rows))


if __name__ == "__main__":
    asyncio.run(main())
