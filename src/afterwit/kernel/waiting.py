"""Time, and the two ways to wait for it.

All policy is written once, as coroutines. Under `adispatch` they wait on a `LoopSignal`, which suspends.
Under `dispatch` they wait on a `ThreadSignal`, which blocks instead, so `drive` needs no event loop.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Clock:
    """Every reading of time and every back-off goes through here. All values are seconds."""

    now: Callable[[], float] = time.monotonic
    wall: Callable[[], float] = time.time
    """Unix time, for quota periods, on which processes must agree."""
    sleep: Callable[[float], None] = time.sleep
    asleep: Callable[[float], Awaitable[None]] = asyncio.sleep


class ThreadSignal:
    """Wakes one blocked thread, once."""

    __slots__ = ("_lock",)

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lock.acquire()

    def set(self) -> None:
        self._lock.release()

    async def wait(self, seconds: float) -> bool:
        return self._lock.acquire(True, seconds if seconds > 0 else 0)


class LoopSignal:
    """Wakes one suspended task, once, from any thread."""

    __slots__ = ("_is_set", "_loop", "_thread", "_waiter")

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._thread = threading.get_ident()
        self._is_set = False
        self._waiter: asyncio.Future[None] | None = None

    def set(self) -> None:
        self._is_set = True
        with contextlib.suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
            if threading.get_ident() == self._thread:
                self._wake()
            else:
                self._loop.call_soon_threadsafe(self._wake)

    async def wait(self, seconds: float) -> bool:
        if not self._is_set:
            self._waiter = self._loop.create_future()
            timer = self._loop.call_later(seconds, self._wake)
            try:
                await self._waiter
            finally:
                timer.cancel()
        return self._is_set

    def _wake(self) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)


Signal = ThreadSignal | LoopSignal


def drive(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that blocks where it would otherwise suspend."""
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return cast(T, finished.value)
    raise AssertionError("a blocking call tried to suspend")
