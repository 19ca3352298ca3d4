"""A key runs once. Whoever else brings it waits for that run, and gets its result."""

import threading
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from afterwit.kernel.cache import Cache
from afterwit.kernel.call import Call
from afterwit.kernel.envelope import Envelope, Outcome
from afterwit.kernel.errors import InvalidParamsError
from afterwit.kernel.failures import Failure, refusal
from afterwit.kernel.forks import renew_now_and_after_fork
from afterwit.kernel.waiting import Signal

_INTERRUPTED = Failure("tool.unavailable", "The first call with this key was interrupted while it ran.")


@dataclass(frozen=True, slots=True)
class _Record:
    arguments: bytes
    outcome: Outcome
    payload: Any
    failure: Failure | None
    fallback: str | None


@dataclass(frozen=True, slots=True)
class _Claim:
    arguments: bytes
    waiters: set[Signal] = field(default_factory=set)


class Keys:
    def __init__(self, size: int, ttl: float, now: Callable[[], float]) -> None:
        self._ttl = ttl
        self._records: Cache[_Record] = Cache(size, now)
        self._claims: dict[Hashable, _Claim] = {}
        self._orphans: dict[Hashable, _Claim] = {}
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._lock = threading.Lock()
        # After a fork, these calls carry on in the parent. The child must not run them again.
        self._orphans.update(self._claims)
        self._claims.clear()

    async def once(
        self, call: Call, key: Hashable, arguments: bytes, run: Callable[[], Awaitable[Envelope]]
    ) -> Envelope:
        while (earlier := self._claim(key, arguments)) is not None:
            if earlier.arguments != arguments:
                raise InvalidParamsError("This idempotency key was already used with different arguments.")
            if isinstance(earlier, _Record):
                call.outcome, call.fallback = earlier.outcome, earlier.fallback
                call.cached = call.replayed = True
                return call.answer(earlier.payload, earlier.failure)
            await self._wait(call, key, earlier)

        payload: Any = None
        failure: Failure | None = _INTERRUPTED
        try:
            envelope = await run()
            payload, failure = envelope.payload, envelope.error
            return envelope
        finally:
            self._release(key, _Record(arguments, call.outcome, payload, failure, call.fallback))

    def _claim(self, key: Hashable, arguments: bytes) -> _Record | _Claim | None:
        """Whatever holds the key already, or None if this caller now does."""
        with self._lock:
            if key in self._orphans:
                return _Record(self._orphans[key].arguments, "unknown", None, _INTERRUPTED, None)
            earlier = self._claims.get(key) or self._records.get(key)
            if earlier is None:
                self._claims[key] = _Claim(arguments)
            return earlier

    async def _wait(self, call: Call, key: Hashable, claim: _Claim) -> None:
        signal, since = call.signal(), call.clock.now()
        with self._lock:
            if self._claims.get(key) is not claim:
                return
            claim.waiters.add(signal)
        try:
            released = await signal.wait(call.remaining)
        finally:
            call.queued += call.clock.now() - since
            with self._lock:
                claim.waiters.discard(signal)
        if not released:
            call.outcome = "unknown"
            raise refusal("execution.timeout", "The first call with this key is still running.")

    def _release(self, key: Hashable, record: _Record) -> None:
        with self._lock:
            if record.outcome != "not_run":  # A call that was turned away leaves its key free.
                self._records.put(key, record, self._ttl)
            claim = self._claims.pop(key, None)
            for signal in claim.waiters if claim else ():
                signal.set()
