"""Rate limits."""

import threading
from collections.abc import Callable, Sequence

from afterwit.kernel.failures import refusal
from afterwit.kernel.forks import renew_now_and_after_fork

_ROUNDING = 1e-9


class TokenBucket:
    """`rate` calls a second, in bursts of `capacity`: by default two seconds' worth, and at least one."""

    def __init__(self, name: str, rate: float, capacity: int | None, now: Callable[[], float]) -> None:
        self._name = name
        self._rate = rate
        self._capacity = capacity or max(1, int(rate * 2))
        self._now = now
        self._tokens = float(self._capacity)
        self._counted_at = now()
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()

    def remaining(self) -> int:
        with self._lock:
            return int(self._refill())

    def take(self) -> None:
        with self._lock:
            if self._refill() < 1:
                message = f"{self._name} is limited to {self._rate:g} calls a second."
                raise refusal("quota.exceeded", message, (1 - self._tokens) / self._rate)
            self._tokens -= 1

    def give_back(self) -> None:
        with self._lock:
            self._tokens = min(self._capacity, self._tokens + 1)

    def _refill(self) -> float:
        now = self._now()
        self._tokens = min(self._capacity, self._tokens + (now - self._counted_at) * self._rate)
        self._counted_at = now
        return self._tokens + _ROUNDING


def take_from_all(buckets: Sequence[TokenBucket]) -> None:
    """One token from each, or none at all."""
    for taken, bucket in enumerate(buckets):
        try:
            bucket.take()
        except BaseException:
            for earlier in buckets[:taken]:
                earlier.give_back()
            raise
