"""What goes on the air, written from the protocol's description so that it checks the product independently."""

import uuid
from enum import IntFlag

SERVICE = "8c422626-0c6e-4b86-8ec7-9147b233d97e"
ID_CHARACTERISTIC = "a05f9df4-9d54-4600-9224-983b75b9d154"
_UNKNOWN_POWER = 127


class TagFlags(IntFlag):
    NONE = 0
    PROVES = 1
    DIALS = 2
    SENDS_FRAME = 4


def field(kind: int, value: bytes) -> bytes:
    return bytes([len(value) + 1, kind]) + value


LE_ONLY_FLAGS = field(0x01, b"\x06")
DUAL_MODE_FLAGS = field(0x01, b"\x02")
IPHONE_FLAGS = field(0x01, b"\x1a")
GENERAL_UUID = field(0x07, uuid.UUID(SERVICE).bytes[::-1])
OVERFLOW_BIT = 97


def new_id() -> str:
    return str(uuid.uuid4()).upper()


def overflow_area(bit: int) -> bytes:
    """What iOS sends in place of a background app's service UUID."""
    return field(0xFF, b"\x4c\x00\x01" + (1 << bit).to_bytes(16, "little"))


def id_hash(identifier: str) -> bytes:
    """The low 24 bits of 32-bit FNV-1a."""
    value = 0x811C9DC5
    for byte in identifier.encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return value.to_bytes(4, "big")[1:]


def tag(identifier: str, flags: TagFlags = TagFlags.NONE) -> bytes:
    return field(0xFF, b"\xff\xff\x4e" + bytes([0x10 | flags, _UNKNOWN_POWER]) + id_hash(identifier))


def frame_body(identifier: str) -> bytes:
    """The part of an identity frame that does not depend on the sender's power."""
    return b"\xff\xff\xbe\xac" + uuid.UUID(identifier).bytes + b"\x8c\x42\x26\x26"


def identity_frame(identifier: str, power_dbm: int = -59) -> bytes:
    return field(0xFF, frame_body(identifier) + power_dbm.to_bytes(1, "big", signed=True) + b"\x00")
