"""What a run may spend and what it has spent. Every attempt is reserved before it is made, then settled."""

import asyncio
import json
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Protocol, Self

from afterwit.core.errors import InputError
from afterwit.core.text import estimate_tokens
from afterwit.models.errors import BudgetError, ModelError
from afterwit.models.protocol import Model, Reply, Request, SetsOwnCap, Tokens

ASSUMED_PRICE = (10.0, 50.0)
"""Dollars per million input and output tokens at which the cost limit holds a model of unknown price."""


@dataclass(frozen=True, slots=True)
class Limits:
    """The most that one run may use. `cost` is in US dollars."""

    calls: int = 20_000
    tokens: int = 20_000_000
    cost: float = 2.0

    def __post_init__(self) -> None:
        for name in ("calls", "tokens"):
            value = getattr(self, name)
            if type(value) is not int or value < 0:
                raise InputError(f"--max-{name} must be a whole number, 0 or more, not {value!r}.")
        if type(self.cost) not in (int, float) or not 0 <= self.cost < math.inf:
            raise InputError(f"--max-cost must be a number of dollars, 0 or more, not {self.cost!r}.")


@dataclass(frozen=True, slots=True)
class Usage:
    """Counts over every attempt, failed ones included. Tokens are as reported, never estimated."""

    calls: int = 0
    failed_calls: int = 0
    replayed_calls: int = 0
    """Requests answered with an earlier reply. They are free, and not among `calls`."""
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    calls_without_usage: int = 0
    cost: float | None = 0.0
    """US dollars, or None when the price or the usage of any paid call is unknown."""
    calls_by_role: Mapping[str, int] = field(default_factory=dict)
    prompt_chars: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
            calls_by_role=dict(Counter(self.calls_by_role) + Counter(other.calls_by_role)),
            **{name: getattr(self, name) + getattr(other, name) for name in _COUNTS},
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{known.name: data[known.name] for known in fields(cls) if known.name in data})


_COUNTS = tuple(known.name for known in fields(Usage) if known.type is int)


def output_cap(model: Model, request: Request) -> int:
    return model.output_cap(request) if isinstance(model, SetsOwnCap) else request.max_tokens


def prompt_tokens(request: Request) -> int:
    """An estimate of all that is sent: the text, the schema, the tools, and earlier calls and thoughts."""
    extras: list[object] = [request.schema] if request.schema else []
    extras += [(tool.name, tool.description, tool.parameters) for tool in request.tools]
    extras += [(call.name, call.arguments) for turn in request.messages for call in turn.tool_calls]
    extras += [turn.thoughts for turn in request.messages if turn.thoughts]
    return estimate_tokens(request.text + (json.dumps(extras, default=dict) if extras else ""))


def reply_tokens(reply: Reply) -> int:
    return estimate_tokens(reply.text + "".join(call.name + call.arguments for call in reply.tool_calls))


def charge(model: Model, tokens: Tokens) -> float:
    """The dollars that these tokens count for against the cost limit: the real price, or the assumed one."""
    price = model.price(tokens) if model.paid else 0.0
    if price is not None:
        return price
    per_input, per_output = ASSUMED_PRICE
    return ((tokens.total - tokens.output) * per_input + tokens.output * per_output) / 1e6


@dataclass(frozen=True, slots=True)
class _Spend:
    calls: int = 0
    tokens: int = 0
    cost: float = 0.0

    def __add__(self, other: "_Spend") -> "_Spend":
        return _Spend(self.calls + other.calls, self.tokens + other.tokens, self.cost + other.cost)


class SharedBudget(Protocol):
    """A limit that outlives the run, and that other processes draw on too."""

    def reserve(self, tokens: int, cost: float) -> None:
        """Raises `BudgetError` if it does not fit."""

    def adjust(self, tokens: int, cost: float) -> None:
        """What a call used beyond its reservation: usually less than nothing."""


class Meter:
    """The account of one run, shared by all its clients. Use it from one event loop at a time."""

    def __init__(self, limits: Limits | None = None, shared: SharedBudget | None = None) -> None:
        self._shared = shared
        self.limits = limits or Limits()
        self.usage = Usage()
        self._spent = _Spend()
        self._held: list[_Spend] = []
        self._waiters: list[asyncio.Event] = []
        self._slots: dict[tuple[asyncio.AbstractEventLoop, str], asyncio.Semaphore] = {}

    def slots(self, model: Model, size: int) -> asyncio.Semaphore:
        """The bound on calls at once that all clients of this model share. The first call sets its size."""
        return self._slots.setdefault((asyncio.get_running_loop(), model.name), asyncio.Semaphore(size))

    def count_replay(self) -> None:
        self.usage += Usage(replayed_calls=1)

    async def attempt(self, model: Model, request: Request) -> Reply:
        """Make one call if its worst case fits the limits, and account for it however it ends."""
        estimate, reservation = await self._reserve(model, request)
        reported, failed = None, True
        try:
            reply = await model.complete(request)
            reported, failed = reply.tokens, False
            estimate = Tokens(input=estimate.input, output=reply_tokens(reply))
            return reply
        except ModelError as error:
            reported = error.tokens
            raise
        finally:
            self._release(reservation)
            used = self._settle(model, request, reported, estimate, failed=failed)
            if self._shared:
                self._shared.adjust(used.tokens - reservation.tokens, used.cost - reservation.cost)

    async def _reserve(self, model: Model, request: Request) -> tuple[Tokens, _Spend]:
        prompt = prompt_tokens(request)
        while True:
            # The cap may grow during the wait, when another reply shows that the model thinks.
            worst = Tokens(input=prompt, output=output_cap(model, request))
            needed = _Spend(1, worst.total, charge(model, worst))
            self._check(self._spent + needed, model, worst)
            if self._fits(sum(self._held, self._spent + needed)) and self._draw(needed):
                self._held.append(needed)
                return worst, needed
            # Calls in flight seldom use all that they reserved, so there may be room once one settles.
            self._waiters.append(settled := asyncio.Event())
            await settled.wait()

    def _draw(self, needed: _Spend) -> bool:
        """A refusal is final only when no call of ours is in flight."""
        try:
            if self._shared:
                self._shared.reserve(needed.tokens, needed.cost)
        except BudgetError:
            if not self._held:
                raise
            return False
        return True

    def _fits(self, spend: _Spend) -> bool:
        limits = self.limits
        return spend.calls <= limits.calls and spend.tokens <= limits.tokens and spend.cost <= limits.cost

    def _check(self, spend: _Spend, model: Model, worst: Tokens) -> None:
        if spend.calls > self.limits.calls:
            raise BudgetError("calls", self.limits.calls)
        if spend.tokens > self.limits.tokens:
            raise BudgetError("tokens", self.limits.tokens)
        if spend.cost > self.limits.cost:
            assumed = (
                f" (the price of {model.name} is unknown, so it counts as ${ASSUMED_PRICE[0]:g} in"
                f" and ${ASSUMED_PRICE[1]:g} out per million tokens)"
            )
            unknown = model.paid and model.price(worst) is None
            raise BudgetError("cost", self.limits.cost, assumed if unknown else "")

    def _release(self, reservation: _Spend) -> None:
        self._held.remove(reservation)
        for waiter in self._waiters:
            waiter.set()
        self._waiters.clear()

    def _settle(
        self, model: Model, request: Request, reported: Tokens | None, estimate: Tokens, *, failed: bool
    ) -> _Spend:
        counted = reported or estimate
        cost: float | None = 0.0
        if model.paid and counted.total:
            cost = model.price(reported) if reported else None
        used = _Spend(1, counted.total, charge(model, counted) if cost is None else cost)
        self._spent += used
        tokens = reported or Tokens()
        self.usage += Usage(
            calls=1,
            failed_calls=int(failed),
            input_tokens=tokens.input,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
            output_tokens=tokens.output,
            calls_without_usage=int(reported is None),
            cost=cost,
            calls_by_role={request.role: 1},
            prompt_chars=len(request.text),
        )
        return used
