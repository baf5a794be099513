"""Beacons on Bumble, and the Bouquet app's two roles. What they hear goes through beacontools, not through Nigh."""

import random
import struct
import uuid
from typing import NamedTuple, Self

from beacontools import IBeaconAdvertisement, parse_packet
from bumble import device

from . import scheme
from .air import Air
from .peers import Device

BOUQUET_HOST = "837f674e-d162-411a-a571-40e91c3b2e67"
BOUQUET_GUEST = "e0a5c554-f991-4414-8585-26d89f330d43"


class Heard(NamedTuple):
    uuid: str
    major: int
    minor: int
    power: int


def ibeacon(identifier: str, major: int = 0, minor: int = 0, power: int = -58) -> bytes:
    body = uuid.UUID(identifier).bytes + struct.pack(">HHb", major, minor, power)
    return scheme.IPHONE_FLAGS + scheme.field(0xFF, b"\x4c\x00\x02\x15" + body)


def altbeacon(identifier: str, major: int, minor: int, power: int = -58) -> bytes:
    body = uuid.UUID(identifier).bytes + struct.pack(">HHbB", major, minor, power, 0)
    return scheme.LE_ONLY_FLAGS + scheme.field(0xFF, b"\x18\x01\xbe\xac" + body)


def parse_ibeacon(advert: bytes) -> Heard | None:
    parsed = parse_packet(advert)
    if not isinstance(parsed, IBeaconAdvertisement):
        return None
    return Heard(parsed.uuid, parsed.major, parsed.minor, parsed.tx_power)


class Transmitter(Device):
    public_address = False
    advertising_type = device.AdvertisingType.UNDIRECTED

    def __init__(self, air: Air, advert: bytes, interval_ms: int = 200) -> None:
        super().__init__(air, interval_ms)
        self.advert = advert


class BouquetApp(Transmitter):
    """As the app does, it sends from the start, leaves the minor 0, and reads only the major of what it hears."""

    def __init__(self, air: Air, own: str, major: int, listens_for: str) -> None:
        super().__init__(air, ibeacon(own, major), interval_ms=100)
        self.major = major
        self.majors: list[int] = []
        self._listens_for = listens_for

    async def arrive(self, rssi: int = -60) -> Self:
        await super().arrive(rssi)
        self.stack.on("advertisement", self._hear)
        await self.stack.start_scanning(active=False)
        return self

    def _hear(self, advert: device.Advertisement) -> None:
        if (heard := parse_ibeacon(bytes(advert.data))) and heard.uuid == self._listens_for:
            self.majors.append(heard.major)


class AppGuest(BouquetApp):
    def __init__(self, air: Air) -> None:
        super().__init__(air, BOUQUET_GUEST, random.randrange(1, 65536), listens_for=BOUQUET_HOST)


class AppHost(BouquetApp):
    def __init__(self, air: Air) -> None:
        super().__init__(air, BOUQUET_HOST, 0, listens_for=BOUQUET_GUEST)

    async def announce(self, major: int) -> None:
        await self.send(ibeacon(BOUQUET_HOST, major))
