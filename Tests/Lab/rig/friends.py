"""A friend's side of the tokens, written from the protocol's description and on other libraries than the product's."""

import base64
import hashlib
import os

from cryptography.hazmat.primitives.asymmetric import ed25519, x25519

from . import scheme
from .laptop import Laptop

PAGE_HEADER = b"\x1d\xff\xff\xff\x46"
_FIELD_PRIME = 2**255 - 19


def _hash(context: str, message: bytes, key: bytes = b"", size: int = 16) -> bytes:
    return hashlib.blake2b(context.encode() + b"\0" + message, key=key, digest_size=size).digest()


def tokens_in(advert: bytes) -> list[bytes]:
    page = advert.partition(PAGE_HEADER)[2]
    return [page[start : start + 5] for start in range(0, len(page), 5)]


class Friend:
    def __init__(self, seed: bytes | None = None) -> None:
        seed = seed or os.urandom(32)
        self.key = ed25519.Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()
        self._secret = x25519.X25519PrivateKey.from_private_bytes(hashlib.sha512(seed).digest()[:32])
        checked = self.key + _hash("nigh invitation v1", self.key)[:4]
        self.invitation = "nigh1-" + base64.urlsafe_b64encode(checked).decode().rstrip("=")
        self.their_key = self.pair_key = b""

    def accept(self, invitation: str) -> None:
        self.their_key = base64.urlsafe_b64decode(invitation.removeprefix("nigh1-") + "==")[:32]
        y = int.from_bytes(self.their_key, "little") % 2**255
        u = (1 + y) * pow(1 - y, -1, _FIELD_PRIME) % _FIELD_PRIME
        shared = self._secret.exchange(x25519.X25519PublicKey.from_public_bytes(u.to_bytes(32, "little")))
        self.pair_key = _hash("nigh pair v1", shared + b"".join(sorted([self.key, self.their_key])), size=32)

    def token(self, sender: bytes, wall_time: float) -> bytes:
        return _hash("nigh token v1", sender + int(wall_time // 60).to_bytes(8, "big"), key=self.pair_key)[:5]

    def page(self, wall_time: float) -> bytes:
        return scheme.field(0xFF, b"\xff\xff\x46" + os.urandom(20) + self.token(self.key, wall_time))

    def recognises(self, tokens: set[bytes], wall_time: float) -> bool:
        return any(self.token(self.their_key, wall_time + 60 * minutes) in tokens for minutes in range(-16, 10))


async def befriend(laptop: Laptop, label: str) -> Friend:
    friend = Friend()
    friend.accept(await laptop.run("nighctl friend invite"))
    await laptop.run(f"nighctl friend add {friend.invitation} --as {label}")
    return friend
