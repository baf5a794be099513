"""A laptop's reports to a board, written from the protocol's description on PyNaCl."""

import base64
import datetime
import hashlib
import os
import struct
import time
import uuid

from nacl.public import SealedBox
from nacl.signing import SigningKey, VerifyKey

_BODY_SIZE = 165


def _hash(context: str, message: bytes) -> bytes:
    return hashlib.blake2b(context.encode() + b"\0" + message, digest_size=16).digest()


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Reporter:
    def __init__(self, board: str) -> None:
        self._key = SigningKey.generate()
        self._board = base64.urlsafe_b64decode(board)[:32]
        digest = bytearray(_hash("nigh id v1", bytes(self._key.verify_key)))
        digest[6], digest[8] = digest[6] & 0x0F | 0x80, digest[8] & 0x3F | 0x80
        self.id = str(uuid.UUID(bytes=bytes(digest))).upper()
        slot = _base64(os.urandom(16))
        self.topic = f"nigh/board/{_base64(_hash('nigh board topic v1', self._board))}/{slot[0]}/{slot[1:]}"

    def report(self, office: str, is_present: bool = True, hours_ago: tuple[float, float] = (0, 0)) -> bytes:
        """For an office whose date is UTC's."""
        first, last = (int(time.time() - 3600 * hours) for hours in hours_ago)
        texts = [office.encode(), datetime.datetime.now(datetime.UTC).date().isoformat().encode()]
        body = struct.pack(">Qqq?", time.time_ns(), first, last, is_present)
        body = (body + b"".join(bytes([len(text)]) + text for text in texts)).ljust(_BODY_SIZE, b"\0")
        signature = self._key.sign(b"nigh report v1\0" + self._board + body).signature
        box = SealedBox(VerifyKey(self._board).to_curve25519_public_key())
        return box.encrypt(bytes(self._key.verify_key) + signature + body)
