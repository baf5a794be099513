"""Waiting for a condition. Deadlines are generous: they only decide how soon a failure shows."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar, overload

T = TypeVar("T")
PATIENCE = 45.0

now = time.monotonic


@overload
async def until(what: str, condition: Callable[[], Awaitable[T | None]], within: float = ...) -> T: ...
@overload
async def until(what: str, condition: Callable[[], T | None], within: float = ...) -> T: ...
async def until(what: str, condition: Callable[[], object], within: float = PATIENCE) -> object:
    """Poll until the condition, plain or async, gives something true, and return that."""
    deadline = now() + within
    while True:
        result = condition()
        # An async condition asks a guest, which is slow, and which the asking slows further.
        pause = 0.25 if inspect.isawaitable(result) else 0.01
        if inspect.isawaitable(result):
            result = await result
        if result:
            return result
        if now() > deadline:
            raise AssertionError(f"waited {within:g} s in vain until {what}")
        await asyncio.sleep(pause)
