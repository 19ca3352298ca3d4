"""A worker's life: beating, queueing the turns that are due, taking turns, and stopping cleanly."""

import itertools
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from afterwit.core.errors import AfterwitError, first_line
from afterwit.core.scope import Scope
from afterwit.core.text import digest
from afterwit.store.database import StoreError
from afterwit.worker import turn
from afterwit.worker.duties import DUTIES, Duty
from afterwit.worker.pulse import DEAD_SECONDS, Pulse
from afterwit.worker.schedule import Schedule
from afterwit.workflows.tenants import Tenants

TICK_SECONDS = 0.5
GRACE_SECONDS = 5.0
CHORE_SECONDS = 2.0
"""For all of them together to stop: while the database is away, those inside DBOS never do."""
log = logging.getLogger("afterwit.worker")


@contextmanager
def working(
    tenants: Tenants, duties: Sequence[Duty] = DUTIES, *, dead_after: float = DEAD_SECONDS
) -> Iterator["Worker"]:
    """Work in background threads until the block ends. One to a process; close `tenants` afterwards."""
    with _stable_id(tenants.home) as name, ExitStack() as stack:
        yield Worker(tenants, name, duties, dead_after, stack)


class Worker:
    def __init__(
        self, tenants: Tenants, name: str, duties: Sequence[Duty], dead_after: float, stack: ExitStack
    ) -> None:
        from afterwit.worker.engine import Engine

        self.id = name
        self._tenants, self._duties = tenants, {duty.name: duty for duty in duties}
        self._schedule, self._pulse = Schedule(tenants, duties), Pulse(tenants.database, name, dead_after)
        self._draining, self._cancelled, self._stopped = threading.Event(), threading.Event(), threading.Event()
        self._busy, self._changed = 0, threading.Condition()
        self._living = self._pulse.beat()
        stack.callback(self._leave)
        self._engine = Engine(tenants.database, name, self._take)
        stack.callback(self._engine.close)
        # Each has a thread, since DBOS blocks while the database is away and beats must resume at once.
        chores = (
            (self._beat, dead_after / 8),
            (self._enqueue, TICK_SECONDS),
            (self._sweep, dead_after / 8),
            (self._tidy, dead_after / 2),
        )
        self._threads = [threading.Thread(target=self._repeat, args=chore, daemon=True) for chore in chores]
        for thread in self._threads:
            thread.start()
        stack.callback(self._drain)

    def _beat(self) -> None:
        self._living = self._pulse.beat()

    def _enqueue(self) -> None:
        """Each project's duty has one place in the queue at most, so a busy project goes to the back."""
        if not self._draining.is_set() and (due := self._schedule.due()):
            queued = self._engine.unfinished()
            for scope, duty in due:
                if (scope.project_id, duty.name) not in queued and not self._draining.is_set():
                    self._engine.enqueue(scope, duty.name, slow=duty.slow)

    def _sweep(self) -> None:
        """One worker sweeps, or a turn could be moved twice."""
        if self._living[0] == self.id:
            for dead in self._engine.take_from_dead(self._pulse.beat):
                log.warning("%s is gone, and its turns go to other workers", dead)

    def _tidy(self) -> None:
        self._engine.requeue_strays()
        if self._living[0] == self.id:
            self._engine.forget_finished()

    def _take(self, scope: Scope, name: str) -> None:
        """A turn that is passed over, or cut short, is still due in our tables, and is queued again."""
        with self._changed:
            if self._draining.is_set() or name not in self._duties:
                return
            self._busy += 1
        try:
            turn.take(self._tenants.workspace(scope), self._duties[name], self._cancelled)
        except AfterwitError as error:
            log.warning("%s was cut short in %s: %s", name, scope.project_id, error)
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        failing = False
        while not self._stopped.is_set():
            try:
                chore()
                failing = False
            except Exception as error:
                if not (failing or self._stopped.is_set()):
                    log.warning("%s tries again until this passes: %s", self.id, first_line(error))
                failing = True
            self._stopped.wait(seconds)

    def _drain(self) -> None:
        for step in (self._draining, self._cancelled):
            step.set()
            with self._changed:
                self._changed.wait_for(lambda: not self._busy, GRACE_SECONDS)
        self._stopped.set()
        deadline = time.monotonic() + CHORE_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _leave(self) -> None:
        with suppress(StoreError):
            self._pulse.leave()


@contextmanager
def _stable_id(home: Path) -> Iterator[str]:
    """The first free number in this home, so that a worker that restarts takes up its own turns at once."""
    for number in itertools.count(1):
        lock = FileLock(home / "workers" / f"{number}.lock", blocking=False, thread_local=False)
        with suppress(Timeout):
            lock.acquire()
            break
    try:
        host = socket.gethostname()
        yield f"{host[:40]}-{digest(host, str(home))[:6]}-{number}"
    finally:
        lock.release()
