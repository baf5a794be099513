"""The host's end of the one virtio port that joins it to a guest. guest/agent.py is the other end.

A frame is <stream u32><kind u8><length u32><payload>. The host opens a stream with X (run this command), B (connect
to the system bus), T (connect to this loopback port), L (take the next connection to this loopback port; O says that
one came) or A (plug in an adapter). D carries data, E a command's errors, and K a signal for it. C asks to close a
stream; the guest's C says that it has closed, with a command's exit status. R says that the agent is ready.
"""

import asyncio
import contextlib
import itertools
import struct
from collections.abc import Callable

_HEADER = struct.Struct("<IcI")


class Stream:
    def __init__(self, send: Callable[[bytes, bytes], None], receive: Callable[[bytes, bytes], None]) -> None:
        self.send = send
        self.receive = receive
        self.closed: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()

    def on_packet(self, packet: bytes) -> None:
        self.send(b"D", packet)

    async def close(self) -> None:
        self.send(b"C", b"")
        await asyncio.wait_for(asyncio.shield(self.closed), 60)


class Channel:
    def __init__(self) -> None:
        self.ready = asyncio.Event()
        self._writer: asyncio.StreamWriter | None = None
        self._streams: dict[int, Stream] = {}
        self._numbers = itertools.count(1)

    def open(self, kind: bytes, payload: bytes, receive: Callable[[bytes, bytes], None]) -> Stream:
        if not self._writer:
            raise ConnectionError("The guest has stopped.")
        number = next(self._numbers)

        def send(kind: bytes, payload: bytes) -> None:
            if self._writer:
                self._writer.write(_HEADER.pack(number, kind, len(payload)) + payload)

        self._streams[number] = Stream(send, receive)
        send(kind, payload)
        return self._streams[number]

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                number, kind, length = _HEADER.unpack(await reader.readexactly(_HEADER.size))
                payload = await reader.readexactly(length)
                if kind == b"R":
                    self.ready.set()
                elif kind == b"C":
                    self._streams.pop(number).closed.set_result(payload)
                else:
                    self._streams[number].receive(kind, payload)
        self._writer = None
        writer.close()
