"""Daemon threads, started on demand. A ThreadPoolExecutor would let a hung tool block exit."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

from afterwit.kernel.forks import renew_now_and_after_fork

IDLE_SECONDS = 30

Errand = tuple[Callable[[Any], None], Callable[[Any], None], Any]
"""What to run, what to call afterwards, and the argument of both."""


class Workers:
    """Has no limit of its own: each tool's slots bound its threads, so no tool can starve another."""

    def __init__(self) -> None:
        self._closed = False
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._idle: list[SimpleQueue[Errand | None]] = []

    def submit(self, errand: Errand) -> None:
        try:
            inbox = self._idle.pop()
        except IndexError:
            inbox = SimpleQueue()
            threading.Thread(target=self._serve, args=(inbox,), name="afterwit-tool", daemon=True).start()
        inbox.put(errand)

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().put(None)

    def _serve(self, inbox: "SimpleQueue[Errand | None]") -> None:
        errand = inbox.get()
        while errand is not None:
            run, report, argument = errand
            run(argument)
            self._idle.append(inbox)  # Before the caller wakes, so that its next call reuses this thread.
            report(argument)
            del errand, run, report, argument  # An idle thread must not keep a payload alive.
            try:
                errand = inbox.get(True, 0 if self._closed else IDLE_SECONDS)
            except Empty:
                errand = self._retire(inbox)

    def _retire(self, inbox: "SimpleQueue[Errand | None]") -> Errand | None:
        try:
            self._idle.remove(inbox)
        except ValueError:  # Somebody took this worker just now.
            return inbox.get()
        return None


class LoopThread:
    """An event loop on a daemon thread. It lasts between calls, so async clients keep their connections."""

    def __init__(self) -> None:
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._inner: LoopThread | None = None

    def loop(self) -> asyncio.AbstractEventLoop:
        """A running loop that the current thread can block on."""
        with self._lock:
            if self._running is None:
                loop = asyncio.new_event_loop()
                thread = threading.Thread(target=_run, args=(loop,), name="afterwit-loop", daemon=True)
                thread.start()
                self._running = loop, thread
            if not self._serves(threading.current_thread()):
                return self._running[0]
            # An async tool is making a blocking call, which its own loop cannot serve.
            self._inner = self._inner or LoopThread()
            return self._inner.loop()

    def close(self) -> None:
        with self._lock:
            running, self._running = self._running, None
            if running is not None:
                running[0].call_soon_threadsafe(running[0].stop)
            if self._inner is not None:
                self._inner.close()

    def _serves(self, thread: threading.Thread) -> bool:
        if self._running is not None and self._running[1] is thread:
            return True
        return self._inner is not None and self._inner._serves(thread)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:  # On the way out it cancels what is left.
        runner.get_loop().run_forever()
