"""The life of a call, the same for `dispatch` and `adispatch`.

route → middleware → permissions → arguments → idempotency key → cache → approval → guard → fallback
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from afterwit.core.errors import InputError
from afterwit.kernel.cache import Cache, fingerprint
from afterwit.kernel.call import Call
from afterwit.kernel.callbacks import consult
from afterwit.kernel.envelope import Envelope
from afterwit.kernel.errors import ACTPermissionError, ToolError
from afterwit.kernel.execution.runner import Runner
from afterwit.kernel.failures import CallError, Failure, classify, describe, refusal
from afterwit.kernel.guard import Guard
from afterwit.kernel.idempotency import Keys
from afterwit.kernel.middleware import Middleware, run_chain
from afterwit.kernel.registry import Registry

FALLBACK_SHARE = 0.2
"""The part of the deadline that is kept for a fallback, so that there is time for one after a timeout."""

log = logging.getLogger("afterwit.kernel")


@dataclass(frozen=True, slots=True)
class Approver:
    decide: Callable[[Call], Any]
    runner: Runner


@dataclass(slots=True)
class Pipeline:
    registry: Registry
    keys: Keys
    cache: Cache[tuple[Any]]
    approver: Approver | None
    middleware: tuple[Middleware, ...]
    closed: bool = False

    async def handle(self, call: Call, context: Any) -> Envelope:
        try:
            guard = self.registry.resolve(call, context)
            if self.closed:
                raise refusal("tool.unavailable", "The kernel has been shut down.")
        except Exception as error:
            # Middleware sees calls that were turned away too, or an audit trail would have holes.
            return await run_chain(self.middleware, call, partial(_turn_away, call, error), _failed)
        if self.middleware:
            call.params = dict(call.params)  # Middleware may edit them, and the caller's dict must not change.
            envelope = await run_chain(self.middleware, call, partial(self._serve, call, guard), _failed)
        else:
            envelope = await self._serve(call, guard)
        call.settled = call.outcome != "unknown"
        return envelope

    async def _serve(self, call: Call, guard: Guard) -> Envelope:
        tool = guard.tool
        try:
            if tool.policy.permissions:
                _require_permissions(call, tool.policy.permissions)
            arguments = tool.arguments.check(call.params)
            if call.context and (call.idempotency_key or _repeatable_request(call, guard)):
                return await self._run_once(call, guard, arguments)
        except Exception as error:
            return _failed(call, error)
        return await self._run(call, guard, arguments)

    async def _run_once(self, call: Call, guard: Guard, arguments: dict[str, Any]) -> Envelope:
        digest = fingerprint(call.params)
        key = (call.caller, guard.tool.name, call.idempotency_key or (call.request_id, digest))
        return await self.keys.once(call, key, digest, partial(self._run, call, guard, arguments))

    async def _run(self, call: Call, guard: Guard, arguments: dict[str, Any]) -> Envelope:
        policy = guard.tool.policy
        try:
            if policy.cache_ttl:
                key = (call.caller, call.permissions, guard.tool.name, fingerprint(call.params))
                if hit := self.cache.get(key):
                    call.cached = True
                    return call.answer(hit[0])
            if policy.dangerous and not call.approved:
                await self._require_approval(call, guard)
        except Exception as error:
            return _failed(call, error)

        falls_back = guard.fallback is not None and not call.is_fallback
        deadline = call.deadline - call.remaining * FALLBACK_SHARE if falls_back else call.deadline
        try:
            payload = await guard.run(call, arguments, deadline)
        except Exception as error:
            failure = _failure(error)
        else:
            if policy.cache_ttl and not isinstance(payload, Iterator):  # An iterator can be read only once.
                self.cache.put(key, (payload,), policy.cache_ttl)
            return call.answer(payload)
        # After an unknown outcome a fallback is a second attempt, and no safer than a retry.
        safe = policy.idempotent or call.outcome != "unknown"
        if falls_back and safe and failure.kind in ("outage", "tool"):
            return await self._fall_back(call, guard, failure)
        return call.answer(None, failure)

    async def _require_approval(self, call: Call, guard: Guard) -> None:
        name = guard.tool.name
        if self.approver is None:
            raise refusal("permission.denied", f"{name} needs approval, and the kernel has no approver.")
        decide = partial(self.approver.decide, call)
        if await consult(self.approver.runner, decide, call, call.deadline) is not True:
            raise refusal("permission.denied", f"This call to {name} was not approved.")

    async def _fall_back(self, call: Call, guard: Guard, failure: Failure) -> Envelope:
        second = Call(call.intent, call.params, call.clock, call.node, call.blocking)
        second.is_fallback, second.request_id = True, call.request_id
        try:
            second.descend_from(call)
            substitute = self.registry.resolve_fallback(second, guard)
            envelope = await self._serve(second, substitute)
        except Exception as error:
            envelope = _failed(second, error)
        finally:
            call.note(second.outcome)
            call.queued += second.queued
            call.quota_requested += second.quota_requested
            call.quota_consumed += second.quota_consumed
        if envelope.error is not None:
            message = f"{failure.message} Its fallback failed too: {envelope.error.message}"
            return call.answer(None, replace(failure, message=message))
        call.fallback = substitute.tool.name
        return call.answer(envelope.payload, failure)


def _require_permissions(call: Call, needed: frozenset[str]) -> None:
    if missing := needed - call.permissions:
        raise refusal("permission.denied", f"The caller lacks permission: {', '.join(sorted(missing))}.")


def _repeatable_request(call: Call, guard: Guard) -> bool:
    """The caller's own request id marks a resend, which must not repeat a side effect."""
    return not guard.tool.policy.idempotent and call.context.get("request_id") is not None


async def _turn_away(call: Call, error: Exception) -> Envelope:
    return _failed(call, error)


def _failed(call: Call, error: Exception) -> Envelope:
    call.fallback = None
    return call.answer(None, _failure(error))


def _failure(error: Exception) -> Failure:
    """What an exception from the kernel itself, or from a middleware, means."""
    if isinstance(error, CallError):
        return error.failure
    if isinstance(error, InputError | ACTPermissionError | ToolError):
        return classify(error)
    log.error("A call failed outside its tool.", exc_info=error)
    return Failure("internal.error", describe(error))
