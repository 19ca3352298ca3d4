"""Where quotas are counted: in this process, or in a store that several processes share."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from afterwit.kernel.forks import renew_now_and_after_fork


@dataclass(frozen=True, slots=True)
class Account:
    """One counter. The kernel works out periods and limits, so a store only counts."""

    scope: str
    """The tool's name, or `*` for the kernel's own quota."""
    caller: str
    """Empty for calls that name no caller."""
    expires_at: float
    """The Unix time at which the period ends, after which the counter may be deleted."""


class QuotaStore(Protocol):
    """Both methods are atomic, and may block: the kernel calls them on a thread, within the deadline."""

    def reserve(self, account: Account, amount: int, limit: int) -> tuple[bool, int]:
        """Add `amount` unless the total would pass `limit`. Return whether it was added, and the total."""

    def refund(self, account: Account, amount: int) -> None:
        """Take back a reservation whose call never ran."""


class MemoryQuotas:
    """Counts within one process. When full it refuses new callers, since eviction would reset a quota."""

    def __init__(self, max_accounts: int = 100_000, wall: Callable[[], float] = time.time) -> None:
        self._max_accounts = max_accounts
        self._wall = wall
        self._periods: dict[float, dict[Account, int]] = {}
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()

    def reserve(self, account: Account, amount: int, limit: int) -> tuple[bool, int]:
        with self._lock:
            used = self._periods.get(account.expires_at, {}).get(account)
            if used is None:
                self._make_room()
                used = 0
            if used + amount > limit:
                return False, used
            self._periods.setdefault(account.expires_at, {})[account] = used + amount
            return True, used + amount

    def refund(self, account: Account, amount: int) -> None:
        with self._lock:
            totals = self._periods.get(account.expires_at, {})
            if account in totals:
                totals[account] = max(0, totals[account] - amount)

    def _make_room(self) -> None:
        now = self._wall()
        self._periods = {end: totals for end, totals in self._periods.items() if end > now}
        if sum(map(len, self._periods.values())) >= self._max_accounts:
            raise OverflowError(f"all {self._max_accounts} in-memory quota accounts are in use")
