"""One registered tool behind its breaker, its limits and its retries."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from afterwit.kernel import metering
from afterwit.kernel.arguments import DictArguments
from afterwit.kernel.breaker import Breaker
from afterwit.kernel.buckets import TokenBucket, take_from_all
from afterwit.kernel.call import Call
from afterwit.kernel.envelope import Outcome
from afterwit.kernel.errors import ToolUnavailableError
from afterwit.kernel.execution.jobs import Job
from afterwit.kernel.execution.runner import Runner
from afterwit.kernel.failures import CallError, Failure, classify, is_fault, refusal
from afterwit.kernel.tools import Tool

MAX_BACKOFF_SECONDS = 30

log = logging.getLogger("afterwit.kernel")


@dataclass(frozen=True, slots=True)
class Setback:
    """An attempt that gave no result."""

    failure: Failure
    outcome: Outcome
    fault: bool
    """Whether it counts towards the breaker."""


@dataclass(slots=True)
class Guard:
    tool: Tool
    runner: Runner
    breaker: Breaker
    buckets: tuple[TokenBucket, ...]
    allowance: metering.Allowance | None
    timeout_ms: float
    retries: int
    random: Callable[[], float]
    fallback: "Guard | str | None"

    async def run(self, call: Call, arguments: dict[str, Any], deadline: float) -> Any:
        """The tool's result. Raises `CallError` if there is none."""
        ticket = self.breaker.admit()
        if ticket is None:
            message = f"{self.tool.name} keeps failing, so calls to it are paused."
            raise refusal("execution.circuit_open", message, self.breaker.retry_after())
        buckets, allowance = self.buckets, self.allowance
        healthy, account, paid = None, None, False
        try:
            if buckets or allowance:
                account = await metering.charge(call, buckets, allowance, deadline)
            call.quota_consumed, paid = call.quota_requested, True
            while True:
                job = Job(self.tool.arguments.bind(self.tool.function, arguments), call.tool_context())
                setback = await self._attempt(job, call, deadline)
                if setback is None:
                    healthy = True
                    return job.value
                if not await self._back_off(setback, call, deadline):
                    healthy = False if setback.fault else None
                    raise CallError(self._final(setback.failure, call))
                call.retries += 1
        finally:
            self.breaker.record(ticket, healthy)
            if paid and call.outcome == "not_run":
                await metering.refund(call, buckets, allowance, account)

    async def _attempt(self, job: Job, call: Call, deadline: float) -> Setback | None:
        limit_ms = self.tool.policy.attempt_timeout_ms
        began = call.clock.now()
        try:
            await self.runner.run(job, call, deadline, limit_ms / 1000 if limit_ms else math.inf)
        except BaseException:
            call.note("not_run" if job.state == "waiting" else "unknown")
            raise
        if job.queued:
            call.queued += job.queued
        if job.state == "finished" and job.error is None:
            call.outcome = "completed"
            return None
        setback = self._explain(job, ran_ms=(call.clock.now() - began - job.queued) * 1000)
        call.note(setback.outcome)
        return setback

    def _explain(self, job: Job, ran_ms: float) -> Setback:
        name = self.tool.name
        if job.state == "waiting":
            message = f"The deadline passed before {name} could start."
            return Setback(Failure("execution.timeout", message), "not_run", fault=False)
        if job.state == "refused":
            message = f"{name} is stuck: {len(self.runner.slots.overrun)} earlier calls are still running."
            return Setback(Failure("tool.unavailable", message), "not_run", fault=True)
        if job.state == "overran" or job.error is None:
            message = f"{name} gave no answer in {ran_ms:.0f} ms. Whether it took effect is unknown."
            # A long queue or an impatient caller is not the tool's fault.
            had_a_fair_chance = ran_ms >= min(self.tool.policy.attempt_timeout_ms or math.inf, self.timeout_ms) / 2
            return Setback(Failure("execution.timeout", message), "unknown", fault=had_a_fair_chance)
        return self._explain_error(job.error)

    def _explain_error(self, error: BaseException) -> Setback:
        log.debug("%s raised", self.tool.name, exc_info=error)
        failure, arguments = classify(error, self.tool.policy.transient), self.tool.arguments
        if type(error) is TypeError and isinstance(arguments, DictArguments) and not arguments.declared:
            # Nothing checked these params, so this is how a value of the wrong type shows up.
            failure = replace(failure, code="validation.invalid_params")
        outcome: Outcome = "unknown" if failure.kind == "outage" else "failed"
        if isinstance(error, ToolUnavailableError) and not error.started:
            outcome = "not_run"
        return Setback(failure, outcome, is_fault(error, failure))

    async def _back_off(self, setback: Setback, call: Call, deadline: float) -> bool:
        """Wait before another attempt, if one is safe, allowed and could start in time."""
        policy, failure = self.tool.policy, setback.failure
        safe = policy.idempotent or setback.outcome == "not_run"
        if not safe or failure.kind != "outage" or call.retries >= self.retries:
            return False
        ceiling = min(MAX_BACKOFF_SECONDS, policy.backoff_ms / 1000 * 2 ** min(call.retries, 32))
        delay = max(ceiling * (1 + self.random()) / 2, (failure.retry_after_ms or 0) / 1000)
        if call.clock.now() + delay >= deadline or self.breaker.state() != "closed":
            return False
        await call.sleep(delay)
        if call.clock.now() >= deadline or self.breaker.state() != "closed":
            return False
        if setback.outcome != "not_run":  # The rate limit protects whatever the tool calls, from retries too.
            try:
                take_from_all(self.buckets)
            except CallError:
                return False
        return True

    def _final(self, last: Failure, call: Call) -> Failure:
        if last.code != "tool.unavailable" or not 0 < self.retries == call.retries:
            return last
        message = f"All {call.retries + 1} attempts failed. The last one: {last.message}"
        return replace(last, code="execution.retry_exhausted", message=message)
