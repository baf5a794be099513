"""A client of the daemon's bus API, with root's rights."""

from typing import Any, NamedTuple

from dbus_fast import Message, MessageType, Variant, unpack_variants

from .bus import PROPERTIES, Bus, BusError
from .waiting import PATIENCE, now, until

NAME, PATH, INTERFACE = "org.nigh.Nigh1", "/org/nigh/Nigh1", "org.nigh.Nigh1.Manager"


class Signal(NamedTuple):
    time: float
    name: str
    body: Any


class Nigh:
    def __init__(self, bus: Bus) -> None:
        self.signals: list[Signal] = []
        self._bus = bus
        bus.handle(self._on_message)

    async def call(self, member: str, signature: str = "", *body: Any) -> Any:
        return await self._bus.call(NAME, PATH, INTERFACE, member, signature, *body)

    async def subscribe(self, **options: bool) -> None:
        await self.call("Subscribe", "a{sv}", {name: Variant("b", on) for name, on in options.items()})

    async def properties(self) -> dict[str, Any]:
        """Empty while the daemon is not on the bus."""
        try:
            return dict((await self._bus.call(NAME, PATH, PROPERTIES, "GetAll", "s", INTERFACE))[0])
        except BusError as error:
            if error.means_absent:
                return {}
            raise

    async def identifier(self) -> str:
        return str((await self.properties())["Identifier"])

    async def peers(self) -> dict[str, dict[str, Any]]:
        return {peer["id"]: peer for peer in (await self.call("GetPeers"))[1]}

    async def found_devices(self) -> dict[str, str]:
        return dict((await self.call("GetFoundDevices"))[0])

    def signalled(self, name: str) -> list[Any]:
        return [signal.body for signal in self.signals if signal.name == name]

    async def reaches(self, **wanted: object) -> None:
        """Wait until its properties have these values."""

        async def reached() -> bool:
            return wanted.items() <= (await self.properties()).items()

        await until(f"the daemon has {wanted}", reached)

    async def lists(self, identifier: str, within: float = PATIENCE, **wanted: object) -> dict[str, Any]:
        """Wait until the peer is present, with these values."""

        async def listed() -> dict[str, Any] | None:
            peer = (await self.peers()).get(identifier)
            return peer if peer and wanted.items() <= peer.items() else None

        return await until(f"{identifier} is listed with {wanted}", listed, within)

    async def finds(self, devices: dict[str, str]) -> None:
        """Wait until the found-devices dictionary is exactly this."""

        async def found() -> bool:
            return await self.found_devices() == devices

        await until(f"the found devices are {devices}", found)

    async def hears_again(self, identifier: str) -> None:
        """Wait for a reading of the peer that is newer than this call."""
        since = now()

        async def heard() -> bool:
            asked = now()
            peer = (await self.peers()).get(identifier)
            return bool(peer and asked - peer["age_s"] > since)

        await until(f"{identifier} is heard again", heard)

    def _on_message(self, message: Message) -> None:
        if message.message_type == MessageType.SIGNAL and message.interface == INTERFACE:
            self.signals.append(Signal(now(), str(message.member), unpack_variants(message.body)[0]))
