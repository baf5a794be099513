"""A command in a guest, with someone typing lines into it."""

import contextlib
import itertools
import json
import shlex
from typing import Any

from .laptop import Laptop
from .waiting import until

_numbers = itertools.count()


class Typist:
    def __init__(self, laptop: Laptop, command: str) -> None:
        self._laptop = laptop
        self._fifo = f"/run/typist-{next(_numbers)}"
        # Each line is echoed as it goes in, so that the host can time it.
        relay = 'while read -r line; do echo "> $line" >&3; echo "$line"; done'
        start = f"mkfifo {self._fifo}; exec 3>&1; exec 4< <({relay} <> {self._fifo})"
        self.process = laptop.spawn(f"{start}; {command} <&4; status=$?; kill $!; exit $status")

    async def type(self, line: str) -> float:
        """Returns when it went in."""
        await self._laptop.run(f"echo {shlex.quote(line)} > {self._fifo}")
        echoed = f"> {line}".strip()
        times = await until(
            "the line is typed", lambda: [when for when, text in self.process.lines if text.strip() == echoed]
        )
        return times[-1]

    def events(self, **wanted: object) -> list[tuple[float, dict[str, Any]]]:
        """Its lines of JSON that have these values, each with its time."""
        events = [(when, json.loads(line)) for when, line in self.process.lines if line.startswith("{")]
        return [(when, event) for when, event in events if wanted.items() <= event.items()]

    async def sees(self, times: int = 1, within: float = 90, **wanted: object) -> tuple[float, dict[str, Any]]:
        def is_over() -> bool:
            return len(self.events(**wanted)) >= times or self.process.status is not None

        with contextlib.suppress(AssertionError):  # the next line says more
            await until("it is printed", is_over, within)
        assert len(self.events(**wanted)) >= times, f"{wanted} is not printed {times} times: {self.process}"
        return self.events(**wanted)[times - 1]
