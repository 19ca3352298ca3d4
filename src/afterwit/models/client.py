"""The one place where model calls are retried, bounded, metered and remembered."""

import asyncio
import logging
import math
from dataclasses import replace
from weakref import WeakValueDictionary

import stamina

from afterwit.core.errors import InputError
from afterwit.core.text import clip
from afterwit.models.budget import Meter, output_cap
from afterwit.models.errors import TransientError, UnusableReplyError
from afterwit.models.memo import Memo, dump_reply, load_reply, request_key
from afterwit.models.protocol import Message, Model, Reply, Request
from afterwit.models.structured import Shape, parse, strict_schema

REPAIRS = 2
"""How many times a reply that does not fit its schema is asked for again."""

# stamina warns of every retry, and has only a process-wide switch. This drops our records and no others.
logging.getLogger("stamina").addFilter(lambda record: getattr(record, "stamina.callable", None) != __name__)


class Client:
    """Calls one model within the limits of a meter.

    An outage is tried `attempts` times, with waits that double from `backoff` seconds. `deadline` bounds one
    request in seconds, retries included, from when its turn comes.
    """

    def __init__(
        self,
        model: Model,
        meter: Meter,
        *,
        memo: Memo | None = None,
        concurrency: int | None = None,
        attempts: int = 5,
        deadline: float = 600.0,
        backoff: float = 1.0,
    ) -> None:
        self.model = model
        self.meter = meter
        self.concurrency = model.concurrency if concurrency is None else concurrency
        if self.concurrency < 1 or attempts < 1:
            raise InputError("Concurrency and attempts must be 1 or more.")
        if not (0 < deadline < math.inf and 0 <= backoff < math.inf):
            raise InputError("The deadline must be above 0 seconds, and the back-off 0 or more.")
        self._memo = memo
        self._attempts = attempts
        self._deadline = deadline
        self._backoff = backoff
        self._replies: dict[str, Reply] = {}
        self._in_flight: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def complete(self, request: Request) -> Reply:
        """A usable reply, paid for once however often it is asked for. Failures are never remembered."""
        key = request_key(self.model.name, request)
        async with self._in_flight.setdefault(key, asyncio.Lock()):
            if reply := self._recall(key):
                self.meter.count_replay()
                return reply
            async with self.meter.slots(self.model, self.concurrency):
                reply = await self._within_deadline(request)
            self._replies[key] = reply
            if self._memo is not None:
                self._memo.put(key, dump_reply(reply))
            return reply

    async def structured(self, request: Request, shape: type[Shape]) -> Shape:
        """The reply as `shape`. An invalid one is shown to the model with its faults, and asked for again."""
        request = replace(request, schema=strict_schema(shape))
        for _ in range(1 + REPAIRS):
            reply = await self.complete(request)
            try:
                return parse(reply.text, shape)
            except ValueError as error:
                problem = clip(" ".join(str(error).split()), 150)
            repair = (
                Message("assistant", clip(reply.text, 500) or "(no text)"),
                Message("user", f"That reply cannot be used: {problem}. Send the whole JSON object, and only it."),
            )
            request = replace(request, messages=request.messages + repair)
        raise UnusableReplyError(
            f"{self.model.name} gave no valid JSON as {request.role} in {1 + REPAIRS} tries ({problem})."
            " Use a more capable model for this role.",
            tokens=reply.tokens,
        )

    def _recall(self, key: str) -> Reply | None:
        if key in self._replies:
            return self._replies[key]
        stored = None if self._memo is None else self._memo.get(key)
        return None if stored is None else load_reply(stored)

    async def _within_deadline(self, request: Request) -> Reply:
        end = asyncio.get_running_loop().time() + self._deadline
        try:
            async with asyncio.timeout_at(end):
                return await self._uncut(request, end)
        except TimeoutError:
            raise TransientError(
                f"{self.model.name} gave no answer within {self._deadline:g} seconds. Try again later."
            ) from None

    async def _uncut(self, request: Request, end: float) -> Reply:
        cap = output_cap(self.model, request)
        try:
            return await self._retrying(request, end)
        except UnusableReplyError as error:
            larger = replace(request, max_tokens=4 * request.max_tokens)
            if not error.cut_off or output_cap(self.model, larger) <= cap:
                raise
        return await self._retrying(larger, end)

    async def _retrying(self, request: Request, end: float) -> Reply:
        async for attempt in stamina.retry_context(
            on=_wait_after,
            attempts=self._attempts,
            timeout=max(end - asyncio.get_running_loop().time(), 1e-3),
            wait_initial=self._backoff,
            wait_jitter=self._backoff,
            wait_max=30 * self._backoff,
            name=__name__,
        ):
            with attempt:
                reply = await self.meter.attempt(self.model, request)
        return reply


def _wait_after(error: BaseException) -> bool | float:
    """False to give up, True for the usual back-off, or the seconds that the endpoint asked for."""
    if not isinstance(error, TransientError):
        return False
    return True if error.retry_after is None else float(error.retry_after)
