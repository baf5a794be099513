"""The numbers of HCI, and of rootcanal's link layer, whose packets are <type><source 6><destination 6><payload>."""

from enum import IntEnum

LE_PHY = 0
ATT_CHANNEL, SMP_CHANNEL = 4, 6


class H4(IntEnum):
    COMMAND = 1
    ACL = 2
    EVENT = 4


class Command(IntEnum):
    SET_EVENT_MASK = 0x0C01
    RESET = 0x0C03
    SCAN_PARAMETERS = 0x200B
    SCAN_ENABLE = 0x200C
    CREATE_CONNECTION = 0x200D
    CANCEL_CONNECTION = 0x200E
    EXTENDED_ADVERT_PARAMETERS = 0x2036
    REMOVE_ADVERT = 0x203C
    EXTENDED_SCAN_PARAMETERS = 0x2041
    EXTENDED_SCAN_ENABLE = 0x2042
    EXTENDED_CREATE_CONNECTION = 0x2043


class OnAir(IntEnum):
    ACL = 0x01
    DISCONNECT = 0x05
    LEGACY_ADVERT = 0x0B
    CONNECT = 0x0C
    CONNECT_COMPLETE = 0x0D
    PAGE = 0x10
    ENCRYPT = 0x20
    ENCRYPT_RESPONSE = 0x21
    EXTENDED_ADVERT = 0x37


def opcode(packet: bytes) -> int | None:
    return int.from_bytes(packet[1:3], "little") if packet[0] == H4.COMMAND else None


def address_bytes(address: str) -> bytes:
    return bytes.fromhex(address.replace(":", ""))[::-1]


def address_text(address: bytes) -> str:
    return address[::-1].hex(":").upper()
