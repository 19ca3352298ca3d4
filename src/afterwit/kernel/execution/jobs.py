"""One run of a function, and the per-tool limit on how many there may be."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from contextvars import Context
from typing import Any, Literal

from afterwit.kernel.forks import renew_now_and_after_fork
from afterwit.kernel.waiting import Signal

State = Literal["waiting", "refused", "running", "finished", "overran"]
"""`waiting` and `refused` jobs never started, and never will once their caller has left."""


class Job:
    state: State = "waiting"
    value: Any = None
    error: BaseException | None = None
    queued = 0.0
    exited = False
    """The function is no longer running, whether or not it finished in time."""
    signal: Signal | None = None
    stop: Callable[[], object] | None = None
    """Interrupts the function. A thread has no such thing."""

    def __init__(self, work: Callable[[], Any], context: Context) -> None:
        self.work = work
        self.context = context

    def abandoned(self) -> bool:
        return self.state == "overran"


class Slots:
    """A first-come queue for one tool. A job that overruns keeps its slot, which is what caps them."""

    def __init__(self, limit: float, max_overrun: int) -> None:
        self._limit = limit
        self._max_overrun = max_overrun
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()
        self.taken = 0
        self.overrun: set[Job] = set()
        self.queue: OrderedDict[Signal, None] = OrderedDict()

    def stuck(self) -> bool:
        """Whether so many jobs have overrun that waiting for a slot is pointless."""
        return len(self.overrun) >= self._max_overrun

    def take(self) -> bool:
        with self._lock:
            if self.taken >= self._limit:
                return False
            self.taken += 1
            return True

    async def wait_and_take(self, signal: Signal, seconds: float) -> bool:
        with self._lock:
            if self.taken < self._limit:
                self.taken += 1
                return True
            self.queue[signal] = None
        try:
            await signal.wait(seconds)
        except BaseException:
            if not self._leave_queue(signal):
                self.release()
            raise
        return not self._leave_queue(signal)

    def _leave_queue(self, signal: Signal) -> bool:
        """False if the waiter has been handed a slot, perhaps at the last moment."""
        with self._lock:
            return self.queue.pop(signal, False) is None

    def release(self, job: Job | None = None) -> None:
        with self._lock:
            if job is not None:
                job.exited = True
                if self.overrun:
                    self.overrun.discard(job)
            if self.queue:
                self.queue.popitem(last=False)[0].set()
            else:
                self.taken -= 1

    def abandon(self, job: Job) -> None:
        with self._lock:
            if not job.exited:
                self.overrun.add(job)
