"""A Bluetooth controller. rootcanal is its firmware; this adds scan windows, and keeps a trace."""

import asyncio
import struct
from typing import TYPE_CHECKING, Protocol

from .packets import ATT_CHANNEL, H4, Command, OnAir, address_bytes, opcode
from .rootcanal import Firmware
from .trace import Trace
from .waiting import now

if TYPE_CHECKING:
    from .air import Air

_MTU_EXCHANGE = [struct.pack("<HHB", 3, ATT_CHANNEL, request_or_response) for request_or_response in (2, 3)]
_ADVERT_PARAMETERS_SET = struct.pack("<BBBBHB", H4.EVENT, 0x0E, 5, 1, Command.EXTENDED_ADVERT_PARAMETERS, 0)


class Host(Protocol):
    def on_packet(self, packet: bytes) -> None: ...


class Radio:
    """A dual-mode controller. It is an HCI source and sink in Bumble's sense."""

    def __init__(self, air: "Air", address: str, extended: bool) -> None:
        self.address = address
        self.trace = Trace()
        self.rssi: int | None = -60
        """Two radios hear each other at the lower of their values. None is out of range."""
        self.att_mtu: int | None = None
        """Replaces the MTU that either end of its links offers. bluetoothd cannot be configured to offer 23."""
        self.command_time = 0.0
        """How long it takes over each command. The kernel gives up after 2 s."""
        self.dialled: tuple[bytes, bytes] | None = None
        self.unanswered: bytes | None = None
        """Its request for a link, until that is accepted or given up."""
        self.terminated: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._air = air
        self._host: Host | None = None
        self._scan_interval = self._scan_window = 1.0
        self._scan_started: float | None = None
        self._scan_is_active = self._ever_dials = False
        self.firmware = Firmware(address_bytes(address), extended, self._to_host, self._to_air)
        air.radios.append(self)

    def set_packet_sink(self, sink: Host | None) -> None:
        self._host = sink

    def on_packet(self, packet: bytes) -> None:
        packet = self._with_mtu(packet)
        self.trace.hci.append((now(), False, packet))
        command = opcode(packet)
        if command in (Command.SCAN_PARAMETERS, Command.EXTENDED_SCAN_PARAMETERS):
            offset = 4 if command == Command.SCAN_PARAMETERS else 7
            self._scan_is_active, *slots = struct.unpack_from("<?HH", packet, offset)
            self._scan_interval, self._scan_window = (count * 0.000625 for count in slots)
        elif command in (Command.SCAN_ENABLE, Command.EXTENDED_SCAN_ENABLE):
            self._scan_started = now() if packet[4] else None
        elif command in (Command.CREATE_CONNECTION, Command.EXTENDED_CREATE_CONNECTION):
            self._ever_dials = True
        elif command == Command.CANCEL_CONNECTION:
            self.unanswered = None
        elif command == Command.RESET:
            self._scan_started = self.unanswered = None
            self._air.cut_links(self)
        if self.command_time and packet[0] == H4.COMMAND:
            asyncio.get_running_loop().call_later(self.command_time, self._to_firmware, packet)
        else:
            self._to_firmware(packet)

    def hears(self, advert: bytes) -> bool:
        if self._scan_started is None:
            return self._ever_dials
        # Discovery runs from a random address, and strict firmware then drops adverts directed at the public one.
        if self._scan_is_active and any(advert[7:13]):
            return False
        return (now() - self._scan_started) % self._scan_interval <= self._scan_window

    def _with_mtu(self, packet: bytes) -> bytes:
        if self.att_mtu and packet[0] == H4.ACL and packet[5:10] in _MTU_EXCHANGE:
            return packet[:10] + self.att_mtu.to_bytes(2, "little")
        return packet

    def _to_firmware(self, packet: bytes) -> None:
        if self in self._air.radios:
            self.firmware.from_host(packet)

    def _to_host(self, packet: bytes) -> None:
        # A controller must name the power that it chose, from -127 to 20 dBm. rootcanal echoes "no preference".
        if packet == _ADVERT_PARAMETERS_SET + b"\x7f":
            packet = _ADVERT_PARAMETERS_SET + b"\0"
        packet = self._with_mtu(packet)
        self.trace.hci.append((now(), True, packet))
        if self._host:
            asyncio.get_running_loop().call_soon(self._host.on_packet, packet)

    def _to_air(self, packet: bytes, phy: int) -> None:
        self.trace.sent.append((now(), packet))
        if packet[0] == OnAir.CONNECT:
            self.dialled, self.unanswered = (packet[1:7], packet[7:13]), packet
        self._air.transmit(self, packet, phy)
