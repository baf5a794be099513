"""Everything that a radio did, and the questions that scenarios ask of it."""

import struct
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .packets import H4, SMP_CHANNEL, Command, OnAir, address_text, opcode
from .scheme import GENERAL_UUID
from .waiting import now

_ADV_IND = 0
_PAIRING_REQUEST, _SECURITY_REQUEST = 0x01, 0x0B
_BTSNOOP_EPOCH_US = 0x00DCDDB30F2F8000


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


class Advert(NamedTuple):
    time: float
    address: str
    connectable: bool
    data: bytes


@dataclass
class Trace:
    hci: list[tuple[float, bool, bytes]] = field(default_factory=list)
    """When, whether towards the host, and the H4 packet."""
    sent: list[tuple[float, bytes]] = field(default_factory=list)
    """Link-layer packets."""

    def adverts(self, since: float = 0) -> list[Advert]:
        """Legacy adverts only: older scanners hear no other kind."""
        return [
            Advert(when, address_text(packet[1:7]), packet[15] == _ADV_IND, packet[16:])
            for when, packet in self.sent
            if when >= since and packet[0] == OnAir.LEGACY_ADVERT
        ]

    def invitations(self, since: float = 0) -> list[Advert]:
        """The adverts by which others find a node: connectable, with the general UUID."""
        return [advert for advert in self.adverts(since) if advert.connectable and GENERAL_UUID in advert.data]

    @property
    def last_reset(self) -> float:
        """When the kernel last took the controller up again, after a sleep or from the start."""
        return max(when for when, _, packet in self.hci if opcode(packet) in (Command.RESET, Command.SET_EVENT_MASK))

    def removed_an_advert(self, since: float) -> bool:
        return any(when >= since and opcode(packet) == Command.REMOVE_ADVERT for when, _, packet in self.hci)

    def pages(self) -> int:
        """Attempts to connect over classic Bluetooth."""
        return sum(packet[0] == OnAir.PAGE for _, packet in self.sent)

    def pairings_started(self) -> int:
        return sum(
            not to_host
            and packet[0] == H4.ACL
            and packet[2] & 0x30 != 0x10  # not a continuation
            and packet[7:9] == bytes([SMP_CHANNEL, 0])
            and packet[9] in (_PAIRING_REQUEST, _SECURITY_REQUEST)
            for _, to_host, packet in self.hci
        )

    def scans(self, since: float = 0) -> list[Span]:
        """When discovery ran. The kernel's own scans, for a device to connect to, are passive and not counted."""
        spans, active, started = [], False, None
        for when, _, packet in self.hci:
            command = opcode(packet)
            if command in (Command.SCAN_PARAMETERS, Command.EXTENDED_SCAN_PARAMETERS):
                active = bool(packet[4 if command == Command.SCAN_PARAMETERS else 7])
            elif command in (Command.SCAN_ENABLE, Command.EXTENDED_SCAN_ENABLE, Command.RESET):
                if started is not None:
                    spans.append(Span(started, when))
                started = when if command != Command.RESET and packet[4] and active else None
        if started is not None:
            spans.append(Span(started, now()))
        return [Span(max(span.start, since), span.end) for span in spans if span.end > since]

    def is_resting(self) -> bool:
        """Not scanning, for longer than a restart within a burst takes."""
        return not self.scans(now() - 0.3)

    def bursts(self, since: float, gap: float) -> list[Span]:
        """Scans, joined wherever less than `gap` seconds lie between them."""
        bursts: list[Span] = []
        for scan in self.scans(since):
            if bursts and scan.start - bursts[-1].end < gap:
                bursts[-1] = Span(bursts[-1].start, scan.end)
            else:
                bursts.append(scan)
        return bursts

    def duty(self, since: float) -> float:
        return sum(scan.length for scan in self.scans(since)) / (now() - since)

    def save(self, path: Path) -> None:
        """Write the HCI packets for ./btmon or Wireshark."""
        offset = time.time() - now()

        def record(when: float, kind: int, body: bytes) -> bytes:
            stamp = int((when + offset) * 1e6) + _BTSNOOP_EPOCH_US
            return struct.pack(">IIIIq", len(body), len(body), kind, 0, stamp) + body

        with path.open("wb") as file:
            file.write(b"btsnoop\0" + struct.pack(">II", 1, 2001))
            file.write(record(self.hci[0][0] if self.hci else now(), 0, bytes(8) + b"hci0".ljust(8, b"\0")))
            for when, to_host, packet in self.hci:
                kinds: dict[int, int] = {H4.COMMAND: 2, H4.EVENT: 3, H4.ACL: 5 if to_host else 4}
                if packet[0] in kinds:
                    file.write(record(when, kinds[packet[0]], packet[1:]))
