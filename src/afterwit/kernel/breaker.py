"""A circuit breaker with one half-open probe."""

import threading
from collections.abc import Callable
from typing import Literal

from afterwit.kernel.forks import renew_now_and_after_fork

BreakerState = Literal["closed", "open", "half-open"]


class Breaker:
    """Opens after `threshold` faults in a row. No lock is held while a tool runs.

    A call gets a ticket and hands it back with its verdict. Tickets expire whenever the state changes,
    so a slow call from before the breaker opened can neither close it nor open it again.
    """

    def __init__(self, threshold: int, recovery: float, now: Callable[[], float]) -> None:
        self._threshold = threshold
        self._recovery = recovery
        self._now = now
        self._closed_ticket: object | None = object()
        self._faults = 0
        self._probe_at = 0.0
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()
        self._probe_ticket: object | None = None

    def state(self) -> BreakerState:
        if self._closed_ticket is not None:
            return "closed"
        return "open" if self._now() < self._probe_at else "half-open"

    def retry_after(self) -> float | None:
        """Seconds until a probe is let through, or None if that time has come."""
        wait = self._probe_at - self._now()
        return wait if wait > 0 else None

    def admit(self) -> object | None:
        """A ticket, or None if the call must be refused."""
        if (ticket := self._closed_ticket) is not None:
            return ticket
        with self._lock:
            if self.state() == "half-open" and self._probe_ticket is None:
                self._probe_ticket = object()
                return self._probe_ticket
            return self._closed_ticket

    def record(self, ticket: object, healthy: bool | None) -> None:
        """`healthy` is None when the call says nothing about the tool: refused, mistaken or cancelled."""
        if healthy and not self._faults:
            return
        with self._lock:
            if ticket is self._probe_ticket:
                self._probe_ticket = None
            elif ticket is not self._closed_ticket:
                return
            if healthy:
                self._faults = 0
                self._closed_ticket = self._closed_ticket or object()
            elif healthy is not None:
                self._faults += 1
                if self._faults >= self._threshold:
                    self._probe_at = self._now() + self._recovery
                    self._closed_ticket = None
