"""A shell command in a guest."""

import asyncio
import json
import signal
from typing import Any

from .channel import Channel
from .waiting import now, until


class Process:
    def __init__(self, channel: Channel, command: str) -> None:
        self.command = command
        self.lines: list[tuple[float, str]] = []
        """Each whole line of output, with the time at which it reached the host."""
        self.errors = ""
        self._unfinished = b""
        self._stream = channel.open(b"X", command.encode(), self._receive)

    @property
    def output(self) -> str:
        return "\n".join([*(line for _, line in self.lines), self._unfinished.decode(errors="replace")]).strip()

    @property
    def status(self) -> int | None:
        return int(self._stream.closed.result()) if self._stream.closed.done() else None

    def json_lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for _, line in self.lines]

    async def prints(self, text: str) -> None:
        await until(f"`{self.command}` prints {text!r}", lambda: text in self.output or self.status is not None)
        assert text in self.output, str(self)

    async def finished(self, within: float = 120) -> "Process":
        await asyncio.wait([self._stream.closed], timeout=within)
        assert self.status is not None, str(self)
        return self

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> "Process":
        """Signal its whole process group, and wait for the end."""
        self._stream.send(b"K", bytes([how]))
        return await self.finished()

    def __str__(self) -> str:
        state = "still runs" if self.status is None else f"exited {self.status}"
        return f"`{self.command}` {state}\n{self.output}\n{self.errors}"

    __repr__ = __str__

    def _receive(self, kind: bytes, data: bytes) -> None:
        if kind == b"E":
            self.errors += data.decode(errors="replace")
        else:
            *lines, self._unfinished = (self._unfinished + data).split(b"\n")
            self.lines += [(now(), line.decode(errors="replace")) for line in lines]
