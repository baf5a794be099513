"""A guest as a scenario sees it: a laptop with an adapter, and with Nigh installed."""

import json
import shlex
from dataclasses import dataclass
from typing import Any

import pytest
from dbus_fast import Message

from .air import Air
from .bluez import BlueZ
from .bus import Bus
from .channel import Stream
from .guest import Guest
from .nigh import Nigh
from .process import Process
from .radio import Radio
from .waiting import now, until

_ADDRESSES = {"bookworm": "00:AA:00:00:00:12", "trixie": "00:AA:00:00:00:13"}


@dataclass(frozen=True)
class Controller:
    extended: bool = True
    """Extended advertising, as from Bluetooth 5."""
    quirks: bool = True
    """What the Intel and Broadcom drivers declare. Without them a peer is reported once for each start of a scan."""

    def __str__(self) -> str:
        return f"{'extended' if self.extended else 'legacy'}-{'quirks' if self.quirks else 'plain'}"


either_controller = pytest.mark.parametrize("controller", [Controller(), Controller(extended=False)], ids=str)

legacy_controller = pytest.mark.parametrize("controller", [Controller(extended=False)], ids=str)


class Laptop:
    """Make one with `fresh`, and `close` it before making the next on that guest."""

    def __init__(self, guest: Guest, air: Air, controller: Controller, bus: Bus, cursor: str, address: str) -> None:
        self.guest, self.air, self.controller = guest, air, controller
        self.suite = guest.suite
        self.address = address or _ADDRESSES[guest.suite]
        self.radio = Radio(air, self.address, controller.extended)
        self.bluez = BlueZ(bus, self.address)
        self.nigh = Nigh(bus)
        self.run, self.spawn = guest.run, guest.spawn
        self._bus, self._cursor = bus, cursor
        self._adapters: dict[Radio | None, Stream] = {}

    @classmethod
    async def fresh(cls, guest: Guest, air: Air, controller: Controller, address: str = "") -> "Laptop":
        """As after installation: stock settings, no state, Bluetooth on and nighd not yet started."""
        cursor = (await guest.run("/lab/guest/reset.sh")).rpartition("cursor: ")[2]
        return await cls.as_it_is(guest, air, controller, cursor, address)

    @classmethod
    async def as_it_is(
        cls, guest: Guest, air: Air, controller: Controller, cursor: str = "", address: str = ""
    ) -> "Laptop":
        """With Bluetooth on, and nothing else changed."""
        laptop = cls(guest, air, controller, await Bus.connect(guest.bus_address), cursor, address)
        await laptop.bluez.watch_power()
        laptop.plug_in(laptop.radio)
        await guest.run(f"/lab/guest/start-bluetooth.sh {'quirks' if controller.quirks else 'plain'}")
        await laptop.bluez.powered()
        return laptop

    async def close(self) -> None:
        self._bus.close()
        await self.guest.kill_processes()
        # Linux 6.1 can panic if an adapter with the quirks is unplugged in the middle of a scan.
        await self.run("systemctl stop nighd bluetooth || true")
        for adapter in self._adapters.values():
            await adapter.close()

    def plug_in(self, radio: Radio | None) -> None:
        self._adapters[radio] = self.guest.plug_in(radio)

    async def unplug(self, radio: Radio | None) -> None:
        await self._adapters.pop(radio).close()
        if radio:
            self.air.remove(radio)

    async def configure(self, **settings: object) -> None:
        """Set keys of nighd's configuration, for its next start."""
        text = "\n".join(["[Nigh]", *(f"{key}={value}" for key, value in settings.items())])
        await self.run(f"mkdir -p /etc/nigh/nighd.conf.d; echo {shlex.quote(text)} > /etc/nigh/nighd.conf.d/lab.conf")

    async def start_nigh(self, fast: bool = True) -> None:
        """Start it as a user does, subscribe, and wait for its first advert."""
        await self.run("nighctl start")
        await self.nigh.subscribe(fast=fast)
        await self.advertises()

    async def advertises(self, since: float = 0) -> float:
        """Wait for an advert that others can find it by, and return its time."""
        return (await until("the laptop advertises", lambda: self.radio.trace.invitations(since)))[0].time

    async def suspend(self, seconds: int) -> float:
        """Suspend to RAM through logind. Returns the time at which logind announced the resume."""
        resumed: list[float] = []

        def listen(message: Message) -> None:
            if message.member == "PrepareForSleep" and message.body == [False]:
                resumed.append(now())

        self._bus.handle(listen)
        await self._bus.match("type='signal',member='PrepareForSleep'")
        await self.run(f"echo +{seconds + 4} > /sys/class/rtc/rtc0/wakealarm; systemctl suspend")
        return (await until("the laptop resumes", lambda: resumed))[0]

    async def attempt(self, command: str) -> Process:
        """Run a command that may fail."""
        return await self.spawn(command).finished()

    async def status(self) -> dict[str, Any]:
        return dict(json.loads(await self.run("nighctl status --json")))

    async def journal(self, *options: str) -> str:
        """The journal since this laptop was made."""
        return await self.run(shlex.join(["journalctl", "--quiet", f"--after-cursor={self._cursor}", *options]))

    async def entries(self, *matches: str) -> list[dict[str, Any]]:
        await self.run("journalctl --sync")
        # Not --after-cursor: systemd 252 would skip the first entry that matches.
        command = ["journalctl", "--quiet", f"--cursor={self._cursor}", "--output=json", *matches]
        entries = [json.loads(line) for line in (await self.run(shlex.join(command))).splitlines()]
        return [entry for entry in entries if entry["__CURSOR"] != self._cursor]

    async def departures(self) -> list[str]:
        """The IDs of those who left. The journal has them even from a daemon that has since been killed."""
        return [entry["NIGH_PEER"] for entry in await self.entries("NIGH_EVENT=left")]

    async def input_devices(self) -> list[str]:
        """Those that came over Bluetooth, which is bus 5."""
        return (await self.run("find /sys/devices/virtual/misc -name '0005:*' -printf '%f\\n'")).split()
