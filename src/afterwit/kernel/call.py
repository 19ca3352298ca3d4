"""One call: what was asked, by whom, and the account of it so far."""

import itertools
import json
import math
import uuid
from collections.abc import Collection, Mapping
from contextvars import Context, ContextVar, copy_context
from types import MappingProxyType
from typing import Any, TypedDict

from afterwit.kernel.breaker import Breaker
from afterwit.kernel.buckets import TokenBucket
from afterwit.kernel.envelope import VERSION, Envelope, Outcome
from afterwit.kernel.errors import InvalidParamsError, ToolError
from afterwit.kernel.failures import Failure
from afterwit.kernel.forks import renew_now_and_after_fork
from afterwit.kernel.policy import MAX_TIMEOUT_MS, is_number, permission_set
from afterwit.kernel.tools import Tool
from afterwit.kernel.waiting import Clock, LoopSignal, Signal, ThreadSignal

MAX_NESTING = 16
MAX_ID_LENGTH = 256


class CallOptions(TypedDict, total=False):
    """What the host program says about a call. None of it may come from a model."""

    request_id: str | None
    caller: str | None
    permissions: Collection[str] | None
    idempotency_key: str | None
    timeout_ms: float | None
    """Shortens the tool's own deadline; it cannot lengthen it."""
    approved: bool
    """The host has already had this very call approved."""
    offered: Mapping[str, str] | None
    """The only intents accepted, each with the name of its tool. Routes do not apply."""


class _RequestIds:
    """UUIDs with a random head and a counted tail, at a tenth of the cost of `uuid4`."""

    def renew(self) -> None:
        self._head = str(uuid.uuid4())[:24]
        self._count = itertools.count()

    def next(self) -> str:
        return self._head + next(self._count).to_bytes(6).hex()


_request_ids = _RequestIds()
renew_now_and_after_fork(_request_ids)
_current: ContextVar["Call | None"] = ContextVar("afterwit.kernel.call", default=None)


def current_call() -> "Call | None":
    """Inside a tool, the call that it is serving."""
    return _current.get()


class Call:
    """Middleware and approvers receive this, and a tool gets it from `current_call()`."""

    # Defaults live on the class, so that a plain call pays for none of them.
    tool: Tool | None = None
    context: Mapping[str, Any] = MappingProxyType({})
    caller: str | None = None
    permissions: frozenset[str] = frozenset()
    idempotency_key: str | None = None
    approved = False
    is_fallback = False
    depth = 0
    deadline = math.inf
    settled = False
    """The call has ended, and none of its work was left running."""

    outcome: Outcome = "not_run"
    timeout_ms: float = 0
    queued = 0.0
    retries = 0
    cached = False
    replayed = False
    fallback: str | None = None
    breaker: Breaker | None = None
    buckets: tuple[TokenBucket, ...] = ()
    """What `quota_remaining` is read from when no quota applies."""
    quota_requested = 0
    quota_consumed = 0
    quota_remaining: int | None = None

    def __init__(self, intent: str, params: Any, clock: Clock, node: str, blocking: bool) -> None:
        self.began = clock.now()
        self.intent = intent
        self.params: dict[str, Any] = params if type(params) is dict else {}
        self._given = params
        self.request_id = _request_ids.next()
        self.clock = clock
        self.node = node
        self.blocking = blocking

    @property
    def remaining(self) -> float:
        """Seconds until the deadline. Pass it on to whatever the tool waits for."""
        return max(0.0, self.deadline - self.clock.now())

    def accept(self, context: Any) -> None:
        """Take over from an enclosing call, then apply the caller's context."""
        if (parent := _current.get()) is not None:
            self.descend_from(parent)
        if context is not None:
            self._apply(context)

    def decode_params(self) -> None:
        if self._given is not self.params:
            self.params = _decode(self._given)

    def descend_from(self, parent: "Call") -> None:
        self.caller, self.permissions = parent.caller, parent.permissions
        if parent.settled:  # Background work that a tool left behind on purpose has its own deadlines.
            return
        self.deadline = self.began + parent.remaining
        self.depth = parent.depth + 1
        if self.depth > MAX_NESTING:
            raise ToolError(f"Tools called each other more than {MAX_NESTING} deep.")

    def _apply(self, context: Any) -> None:
        if not isinstance(context, Mapping):
            raise InvalidParamsError(f"The context must be a mapping, not {type(context).__name__}.")
        self.context = context
        self.request_id = _identifier(context, "request_id") or self.request_id
        self.caller = _identifier(context, "caller") or self.caller
        self.idempotency_key = _identifier(context, "idempotency_key")
        self.approved = context.get("approved") is True
        if (permissions := context.get("permissions")) is not None:
            self.permissions = permission_set(permissions)
        if (timeout_ms := context.get("timeout_ms")) is not None:
            if not is_number(timeout_ms):
                raise InvalidParamsError(f"timeout_ms must be a number, not {timeout_ms!r}.")
            self.deadline = min(self.deadline, self.began + min(timeout_ms, MAX_TIMEOUT_MS) / 1000)

    def tool_context(self) -> Context:
        """A copy of the caller's context variables, in which this is the current call."""
        context = copy_context()
        context.run(_current.set, self)
        return context

    def signal(self) -> Signal:
        return ThreadSignal() if self.blocking else LoopSignal()

    async def sleep(self, seconds: float) -> None:
        if self.blocking:
            self.clock.sleep(seconds)
        else:
            await self.clock.asleep(seconds)

    def note(self, outcome: Outcome) -> None:
        """Add one run's outcome to the call's. A later failure does not clear up an earlier doubt."""
        if outcome == "completed" or (outcome != "not_run" and self.outcome != "unknown"):
            self.outcome = outcome

    def answer(self, payload: Any = None, failure: Failure | None = None) -> Envelope:
        """The envelope for this call as it stands."""
        tool = self.tool
        if self.buckets:
            self.quota_remaining = min(map(TokenBucket.remaining, self.buckets))
        status = "ok" if failure is None else "degraded" if self.fallback else failure.status
        return Envelope(
            version=VERSION,
            intent={
                "raw_intent": self.intent,
                "params": self.params,
                "request_id": self.request_id,
                "tool": tool and tool.group,
                "action": tool and tool.action,
            },
            execution={
                "status": status,
                "outcome": self.outcome,
                "latency_ms": int((self.clock.now() - self.began) * 1000),
                "queue_ms": int(self.queued * 1000),
                "retries": self.retries,
                "breaker_state": self.breaker and self.breaker.state(),
                "timeout_ms": self.timeout_ms,
                "cached": self.cached,
                "replayed": self.replayed,
                "fallback": self.fallback,
                "quota_requested": self.quota_requested,
                "quota_consumed": self.quota_consumed,
                "quota_remaining": self.quota_remaining,
                "node": self.node,
            },
            payload=payload,
            error=failure and failure.to_dict(),
        )


def _identifier(context: Mapping[str, Any], name: str) -> str | None:
    value = context.get(name)
    if value is None:
        return None
    if not isinstance(value, str | int | uuid.UUID) or not 0 < len(str(value)) <= MAX_ID_LENGTH:
        raise InvalidParamsError(f"{name} must be text of 1 to {MAX_ID_LENGTH} characters.")
    return str(value)


def _decode(params: Any) -> dict[str, Any]:
    """Params come as a mapping, or as the JSON text that a model wrote."""
    if isinstance(params, str):
        try:
            params = json.loads(params.strip() or "{}", parse_constant=_refuse_constant)
        except (ValueError, RecursionError) as error:
            raise InvalidParamsError(f"The arguments are not valid JSON: {error}") from None
    if params is None:
        return {}
    if not isinstance(params, Mapping):
        raise InvalidParamsError(f"The arguments must be an object, not {type(params).__name__}.")
    return dict(params)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")
