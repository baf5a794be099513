"""The scheme as a user would write it today, on bleak: identify each peer once, then range it from RSSI.

Prints a JSON line for each event, and with --readings one for each RSSI reading too. bleak cannot advertise, so this
is only the listening half of what nighd does.
"""

import asyncio
import contextlib
import json
import sys
import time
from dataclasses import dataclass

from bleak import BleakClient, BleakScanner
from bleak.backends.device import BLEDevice
from bleak.backends.scanner import AdvertisementData
from bleak.exc import BleakError

SERVICE = "8c422626-0c6e-4b86-8ec7-9147b233d97e"
ID_CHARACTERISTIC = "a05f9df4-9d54-4600-9224-983b75b9d154"
APPLE = 0x004C
SMOOTHING = 0.2
READ_TIMEOUT = 10
RETRY_AFTER = 5
GONE_AFTER = 30  # BlueZ may report a peer only once in 10 s


@dataclass
class Peer:
    rssi: float
    heard: float

    @property
    def range(self) -> str:
        return "immediate" if self.rssi >= -72 else "near" if self.rssi >= -90 else "far"


def runs_the_app(advert: AdvertisementData) -> bool:
    # A background iPhone lists no UUID, so a UUID filter in BlueZ would hide it.
    overflow = advert.manufacturer_data.get(APPLE, b"")
    return SERVICE in advert.service_uuids or (len(overflow) == 17 and overflow[0] == 1 and bool(overflow[13] & 2))


def emit(event: str, **details: object) -> None:
    print(json.dumps({"event": event, "time": time.time(), **details}), flush=True)


class Tracker:
    def __init__(self, shows_readings: bool) -> None:
        self.shows_readings = shows_readings
        self.ids: dict[str, str] = {}
        self.present: dict[str, Peer] = {}
        self.unread: dict[str, tuple[BLEDevice, int]] = {}
        self.retry_at: dict[str, float] = {}
        self.has_work = asyncio.Event()

    def on_advert(self, device: BLEDevice, advert: AdvertisementData) -> None:
        if identifier := self.ids.get(device.address):
            self.on_reading(identifier, advert.rssi)
        elif runs_the_app(advert) and time.monotonic() >= self.retry_at.get(device.address, 0):
            self.unread[device.address] = device, advert.rssi
            self.has_work.set()

    def on_reading(self, identifier: str, rssi: int) -> None:
        if rssi == -127:  # bleak's stand-in for the value that BlueZ drops when a scan stops
            return
        if self.shows_readings:
            emit("reading", id=identifier, rssi_dbm=rssi)
        if peer := self.present.get(identifier):
            before = peer.range
            peer.rssi += SMOOTHING * (rssi - peer.rssi)
            peer.heard = time.monotonic()
            if peer.range != before:
                emit("range", id=identifier, range=peer.range)
        else:
            peer = self.present[identifier] = Peer(rssi, time.monotonic())
            emit("arrived", id=identifier, range=peer.range)

    async def identify(self, device: BLEDevice, rssi: int, tasks: asyncio.TaskGroup) -> None:
        client = BleakClient(device, services=[SERVICE], timeout=READ_TIMEOUT)
        try:
            async with asyncio.timeout(READ_TIMEOUT):
                await client.connect()
                identifier = (await client.read_gatt_char(ID_CHARACTERISTIC)).decode(errors="replace")
            self.ids[device.address] = identifier
            self.on_reading(identifier, rssi)
        except (BleakError, TimeoutError):
            self.retry_at[device.address] = time.monotonic() + RETRY_AFTER
        # BlueZ takes over 2 s to disconnect, and the next peer need not wait for that.
        tasks.create_task(hang_up(client))

    async def expire(self) -> None:
        while True:
            await asyncio.sleep(5)
            for identifier, peer in list(self.present.items()):
                if time.monotonic() - peer.heard > GONE_AFTER:
                    del self.present[identifier]
                    emit("left", id=identifier)

    async def run(self) -> None:
        scanner = BleakScanner(self.on_advert)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.expire())
            while True:
                async with scanner:
                    emit("scanning")
                    await self.has_work.wait()
                # With the scan stopped: on some controllers a connection otherwise waits up to 10 s.
                while self.unread:
                    address = next(iter(self.unread))
                    await self.identify(*self.unread[address], tasks)
                    del self.unread[address]
                self.has_work.clear()


async def hang_up(client: BleakClient) -> None:
    with contextlib.suppress(BleakError, TimeoutError):
        await client.disconnect()


if __name__ == "__main__":
    asyncio.run(Tracker(shows_readings="--readings" in sys.argv).run())
