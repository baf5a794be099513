"""Other devices, on Bumble: a Bluetooth stack that shares no code with BlueZ or Nigh."""

import asyncio
import itertools
import os
from collections.abc import Coroutine
from typing import Any, Self

from bumble import device, gatt, hci
from bumble.pairing import PairingConfig

from . import scheme
from .air import Air, Link
from .packets import ATT_CHANNEL
from .radio import Radio
from .scheme import TagFlags

READ = gatt.Characteristic.Properties.READ
_serials = itertools.count(1)


class Device:
    """Anything with a radio. Subclasses choose its services and its advert."""

    public_address = True
    advertising_type = device.AdvertisingType.UNDIRECTED_CONNECTABLE_SCANNABLE

    def __init__(self, air: Air, interval_ms: int = 200) -> None:
        self.air, self.interval_ms = air, interval_ms
        self.radio = Radio(air, "00:BB:00:00:" + next(_serials).to_bytes(2, "big").hex(":").upper(), extended=False)
        self.stack = device.Device.with_hci("device", hci.Address.generate_static_address(), self.radio, self.radio)
        self.stack.irk = os.urandom(16)
        self.stack.pairing_config_factory = lambda _: PairingConfig(mitm=False)
        self.stack.on("connection", self._on_connection)
        self.advert = b""
        self.target: hci.Address | None = None
        self._advertises = False
        self._changing = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def address(self) -> str:
        return self.radio.address if self.public_address else self.stack.random_address.to_string(False)

    @property
    def links(self) -> list[Link]:
        """The links that others have opened to it."""
        return self.air.links(peripheral=self.radio)

    async def switch_on(self) -> Self:
        if not self.stack.powered_on:
            await self.stack.power_on()
            if not self.public_address:
                await self._take_new_address()
        return self

    async def arrive(self, rssi: int = -60) -> Self:
        self.move(rssi)
        await self.switch_on()
        await self.send(self.advert)
        return self

    def move(self, rssi: int | None) -> None:
        self.radio.rssi = rssi

    def leave(self) -> None:
        self.move(None)

    async def send(self, advert: bytes) -> None:
        self.advert, self._advertises = advert, True
        await self._advertise()

    async def rotate_address(self) -> None:
        async with self._changing:
            await self.stack.stop_advertising()
            await self._take_new_address()
        await self._advertise()

    def on_link(self, connection: device.Connection) -> None:
        """Called for each new link. Like a phone, it goes on advertising."""
        self.soon(self._advertise())

    def soon(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _on_connection(self, connection: device.Connection) -> None:
        connection.on("disconnection", lambda _: self.soon(self._advertise()))
        self.on_link(connection)

    async def _take_new_address(self) -> None:
        self.stack.random_address = hci.Address.generate_private_address(self.stack.irk)
        await self.stack.send_sync_command(
            hci.HCI_LE_Set_Random_Address_Command(random_address=self.stack.random_address)
        )

    async def _advertise(self) -> None:
        async with self._changing:
            if self._advertises:
                await self.stack.start_advertising(
                    advertising_type=self.advertising_type,
                    target=self.target,
                    own_address_type=hci.OwnAddressType.PUBLIC if self.public_address else hci.OwnAddressType.RANDOM,
                    advertising_data=self.advert,
                    advertising_interval_min=self.interval_ms,
                    advertising_interval_max=self.interval_ms,
                )


class Peer(Device):
    """The scheme and no more: the general UUID in its advert, and an ID to read."""

    def __init__(self, air: Air, interval_ms: int = 200, identifier: str | None = None) -> None:
        super().__init__(air, interval_ms)
        self.id = identifier or scheme.new_id()
        self.advert = scheme.LE_ONLY_FLAGS + scheme.GENERAL_UUID
        value = gatt.CharacteristicValue(read=lambda _: self.id.encode())
        self.stack.add_service(
            gatt.Service(scheme.SERVICE, [gatt.Characteristic(scheme.ID_CHARACTERISTIC, READ, "READABLE", value)])
        )
        self.unanswered = 0

    def fall_silent(self) -> None:
        """Accept links, but answer nothing on them."""

        def ignore(_handle: int, _pdu: bytes) -> None:
            self.unanswered += 1

        self._answer = self.stack.l2cap_channel_manager.fixed_channels[ATT_CHANNEL]
        self.stack.l2cap_channel_manager.fixed_channels[ATT_CHANNEL] = ignore

    def answer_again(self) -> None:
        self.stack.l2cap_channel_manager.fixed_channels[ATT_CHANNEL] = self._answer


def _protected_battery() -> gatt.Service:
    level = gatt.Characteristic("2A19", READ, "READABLE,READ_REQUIRES_ENCRYPTION", b"\x50")
    return gatt.Service("180F", [level])


class Phone(Peer):
    """Behaves as the iOS library is known to: a private address, dual-mode flags and a protected battery level."""

    public_address = False

    def __init__(self, air: Air, interval_ms: int = 200, in_background: bool = False) -> None:
        super().__init__(air, interval_ms)
        listing = scheme.overflow_area(scheme.OVERFLOW_BIT) if in_background else scheme.GENERAL_UUID
        self.advert = scheme.IPHONE_FLAGS + listing
        self.stack.add_service(_protected_battery())


class OtherPhone(Device):
    """A phone without the app. Some other app of its has set a bit of the overflow area."""

    public_address = False

    def __init__(self, air: Air, overflow_bit: int) -> None:
        super().__init__(air)
        self.advert = scheme.IPHONE_FLAGS + scheme.overflow_area(overflow_bit)
        self.stack.add_service(_protected_battery())


class TaggedPeer(Peer):
    """Sends a tag as a Nigh node does, but holds no key, so it proves nothing whatever its tag says."""

    def __init__(
        self, air: Air, interval_ms: int = 200, identifier: str | None = None, flags: TagFlags = TagFlags.NONE
    ) -> None:
        super().__init__(air, interval_ms, identifier)
        self.flags = flags
        self.advert += scheme.tag(self.id, flags)

    async def change_id(self) -> None:
        self.id = scheme.new_id()
        await self.send(scheme.LE_ONLY_FLAGS + scheme.GENERAL_UUID + scheme.tag(self.id, self.flags))


class Beacon(Device):
    """Sends an identity frame, and takes no links."""

    public_address = False
    advertising_type = device.AdvertisingType.UNDIRECTED

    def __init__(self, air: Air, identifier: str, interval_ms: int = 200) -> None:
        super().__init__(air, interval_ms)
        self.advert = scheme.identity_frame(identifier)
