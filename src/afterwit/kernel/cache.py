"""Bounded memory of earlier calls."""

import hashlib
import json
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from afterwit.kernel.errors import InvalidParamsError
from afterwit.kernel.forks import renew_now_and_after_fork

T = TypeVar("T")


def fingerprint(params: dict[str, Any]) -> bytes:
    """Equal for the same arguments in any order."""
    try:
        text = json.dumps(params, sort_keys=True, default=lambda value: [pickle.dumps(value).hex()])
    except Exception as error:
        raise InvalidParamsError(f"These arguments cannot be compared with earlier ones: {error}") from None
    return hashlib.sha256(text.encode()).digest()


class Cache(Generic[T]):
    """Entries expire, and the least recently used one makes way for a new one."""

    def __init__(self, size: int, now: Callable[[], float]) -> None:
        self._size = size
        self._now = now
        self._entries: OrderedDict[Hashable, tuple[float, T]] = OrderedDict()
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            entry = self._entries.pop(key, None)
            if entry is None or entry[0] <= self._now():
                return None
            self._entries[key] = entry
            return entry[1]

    def put(self, key: Hashable, value: T, ttl: float) -> None:
        with self._lock:
            self._entries.pop(key, None)
            self._entries[key] = (self._now() + ttl, value)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
