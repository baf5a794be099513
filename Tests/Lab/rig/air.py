"""The simulated air: who hears whom and how strongly, and the timing of links."""

import asyncio
import struct
from collections import deque
from dataclasses import dataclass, field

from .packets import LE_PHY, OnAir
from .radio import Radio
from .waiting import now, until

_TICK = 0.004
_SUPERVISION_TIMEOUT = b"\x08"
_ADVERTS = (OnAir.LEGACY_ADVERT, OnAir.EXTENDED_ADVERT)
_PACED = (OnAir.ACL, OnAir.DISCONNECT, OnAir.ENCRYPT, OnAir.ENCRYPT_RESPONSE)


@dataclass
class Link:
    """An LE connection. Its packets wait for the next connection event."""

    central: Radio
    peripheral: Radio
    central_address: bytes
    peripheral_address: bytes
    interval: float
    timeout: float
    opened: float = field(default_factory=now)
    closed_by: Radio | None = None
    """None while it is open, and after a timeout."""
    is_open: bool = True
    next_event: float = field(default_factory=now)
    last_heard: float = field(default_factory=now)
    queue: list[tuple[Radio, bytes]] = field(default_factory=list)


class Air:
    def __init__(self) -> None:
        self.radios: list[Radio] = []
        self._separated: dict[frozenset[Radio], int | None] = {}
        self._history: list[Link] = []
        self._open: dict[frozenset[bytes], Link] = {}
        self._in_flight: deque[tuple[Radio, bytes, int]] = deque()
        self._ticker = asyncio.create_task(self._tick())

    def links(self, central: Radio | None = None, peripheral: Radio | None = None) -> list[Link]:
        """Every link made so far, or those with the given ends."""
        return [
            link for link in self._history if central in (None, link.central) and peripheral in (None, link.peripheral)
        ]

    async def quiet(self) -> None:
        """Wait until no link is open."""
        await until("every link has closed", lambda: not self._open)

    def separate(self, one: Radio, other: Radio, rssi: int | None) -> None:
        """Set the signal between two radios, and leave what others hear of them as it is."""
        self._separated[frozenset((one, other))] = rssi

    def remove(self, radio: Radio) -> None:
        self.cut_links(radio)
        self.radios.remove(radio)
        radio.set_packet_sink(None)
        radio.firmware.delete()

    def close(self) -> None:
        self._ticker.cancel()
        self._open.clear()
        for radio in list(self.radios):
            self.remove(radio)

    def cut_links(self, radio: Radio) -> None:
        for link in list(self._open.values()):
            if radio in (link.central, link.peripheral):
                self._time_out(link, spare=radio)

    def transmit(self, sender: Radio, packet: bytes, phy: int) -> None:
        # Queued, because the firmware is not re-entrant.
        self._in_flight.append((sender, packet, phy))
        asyncio.get_running_loop().call_soon(self._deliver)

    def _signal(self, one: Radio, other: Radio) -> int | None:
        usual = None if one.rssi is None or other.rssi is None else min(one.rssi, other.rssi)
        return self._separated.get(frozenset((one, other)), usual)

    def _deliver(self) -> None:
        while self._in_flight:
            sender, packet, phy = self._in_flight.popleft()
            link = self._open.get(frozenset((packet[1:7], packet[7:13])))
            if link and phy == LE_PHY and packet[0] in _PACED:
                link.queue.append((sender, packet))
            else:
                self._broadcast(sender, packet, phy)

    def _broadcast(self, sender: Radio, packet: bytes, phy: int) -> None:
        is_advert = packet[0] in _ADVERTS
        for radio in self.radios:
            if radio is sender or (is_advert and not radio.hears(packet)):
                continue
            if (rssi := self._signal(sender, radio)) is not None:
                if packet[0] == OnAir.CONNECT_COMPLETE and radio.dialled == (packet[7:13], packet[1:7]):
                    self._open_link(radio, sender, packet)
                # A real request follows its advert at once. Here it takes a tick or two, in which the advert can be
                # withdrawn, and rootcanal would then wait for ever.
                if is_advert and radio.unanswered and radio.unanswered[7:13] == packet[1:7]:
                    self._in_flight.append((radio, radio.unanswered, phy))
                radio.firmware.from_air(packet, phy, rssi)

    def _open_link(self, central: Radio, peripheral: Radio, packet: bytes) -> None:
        central.unanswered = None
        interval, _, timeout = struct.unpack_from("<HHH", packet, 15)
        link = Link(central, peripheral, packet[7:13], packet[1:7], interval * 0.00125, timeout * 0.01)
        self._open[frozenset((link.central_address, link.peripheral_address))] = link
        self._history.append(link)

    def _close_link(self, link: Link) -> None:
        link.is_open = False
        self._open.pop(frozenset((link.central_address, link.peripheral_address)), None)

    def _time_out(self, link: Link, spare: Radio | None = None) -> None:
        self._close_link(link)
        for radio, route in (
            (link.central, link.peripheral_address + link.central_address),
            (link.peripheral, link.central_address + link.peripheral_address),
        ):
            if radio is not spare:
                radio.firmware.from_air(bytes([OnAir.DISCONNECT]) + route + _SUPERVISION_TIMEOUT, LE_PHY, -127)

    def _connection_event(self, link: Link) -> None:
        link.next_event = max(link.next_event + link.interval, now())
        if (rssi := self._signal(link.central, link.peripheral)) is None:
            if now() - link.last_heard > link.timeout:
                self._time_out(link)
            return
        link.last_heard = now()
        queued, link.queue = link.queue, []
        for sender, packet in queued:
            (link.peripheral if sender is link.central else link.central).firmware.from_air(packet, LE_PHY, rssi)
            if packet[0] == OnAir.DISCONNECT:
                link.closed_by = sender
                self._close_link(link)
                return

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK)
            for link in list(self._open.values()):
                if now() >= link.next_event:
                    self._connection_event(link)
            for radio in self.radios:
                radio.firmware.tick()
                # At once: the kernel joins a scan response to its advert only if nothing comes between them.
                self._deliver()
