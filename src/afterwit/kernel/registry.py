"""The tools of one kernel, each fitted with its guard, and the way from a call to one of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from afterwit.kernel.breaker import Breaker
from afterwit.kernel.buckets import TokenBucket
from afterwit.kernel.call import Call
from afterwit.kernel.errors import DefinitionError
from afterwit.kernel.execution.runner import Hosts, Runner
from afterwit.kernel.failures import refusal
from afterwit.kernel.guard import Guard
from afterwit.kernel.metering import Allowance
from afterwit.kernel.policy import Quota
from afterwit.kernel.quotas import QuotaStore
from afterwit.kernel.routing import Router, not_found
from afterwit.kernel.tools import Tool
from afterwit.kernel.waiting import Clock


@dataclass(slots=True)
class Registry:
    timeout_ms: float
    retries: int
    quota: Quota | None
    quota_store: QuotaStore
    quota_runner: Runner
    hosts: Hosts
    clock: Clock
    random: Callable[[], float]
    router: Router = field(default_factory=Router)
    guards: dict[str, Guard] = field(default_factory=dict)
    group_buckets: dict[str, TokenBucket] = field(default_factory=dict)

    def add(self, tools: list[Tool]) -> None:
        """All of them, or none."""
        added: dict[str, Guard] = {}
        for tool in tools:
            if tool.name in self.guards or tool.name in added:
                raise DefinitionError(f"A tool named {tool.name!r} is already registered.")
            added[tool.name] = self._guard(tool, self.group_buckets.get(tool.group))
        self.guards.update(added)

    def limit_group(self, group: str, rate: float, capacity: int | None) -> None:
        if group in self.group_buckets:
            raise DefinitionError(f"{group!r} already has a rate limit.")
        members = [guard for guard in self.guards.values() if guard.tool.group == group]
        if not members:
            raise DefinitionError(f"No registered tool is named {group!r} or '{group}.<action>'.")
        self.group_buckets[group] = bucket = TokenBucket(group, rate, capacity, self.clock.now)
        for guard in members:
            guard.buckets += (bucket,)

    def resolve(self, call: Call, context: Any) -> Guard:
        """Find the call's tool, and start its deadline."""
        call.accept(context)
        if not isinstance(call.intent, str):
            raise refusal("routing.not_found", f"An intent is text, not {type(call.intent).__name__}.")
        offered = None if context is None else context.get("offered")
        guard = self.guards.get(call.intent if offered is None else offered.get(call.intent))
        if guard is not None:
            _assign(call, guard)  # First, so that the envelope names the tool even if the params are broken.
            call.decode_params()
            return guard
        if offered is not None:
            raise not_found(call.intent, offered)
        call.decode_params()
        return _assign(call, self._route(call))

    def resolve_fallback(self, call: Call, primary: Guard) -> Guard:
        fallback = primary.fallback
        return _assign(call, fallback if isinstance(fallback, Guard) else self._named(str(fallback)))

    def _route(self, call: Call) -> Guard:
        route = self.router.route(call.intent)
        if route is None:
            raise not_found(call.intent, list(self.guards))
        name, params = route
        call.params = {**params, **call.params}
        return self._named(name)

    def _named(self, name: str) -> Guard:
        if name not in self.guards:
            raise not_found(name, list(self.guards))
        return self.guards[name]

    def _guard(self, tool: Tool, shared: TokenBucket | None) -> Guard:
        policy, now = tool.policy, self.clock.now
        own = policy.rate_limit and TokenBucket(tool.name, policy.rate_limit, policy.capacity, now)
        place = policy.run or ("task" if tool.is_async else "thread")
        return Guard(
            tool=tool,
            runner=Runner(tool.name, place, self.hosts, policy.max_concurrency),
            breaker=Breaker(policy.failure_threshold, policy.recovery_timeout, now),
            buckets=tuple(bucket for bucket in (own, shared) if isinstance(bucket, TokenBucket)),
            allowance=self._allowance(tool),
            timeout_ms=policy.timeout_ms or self.timeout_ms,
            retries=self.retries if policy.retries is None else policy.retries,
            random=self.random,
            fallback=self._fallback(tool),
        )

    def _allowance(self, tool: Tool) -> Allowance | None:
        quota = tool.policy.quota or self.quota
        if quota is None:
            return None
        scope = tool.name if tool.policy.quota else "*"
        return Allowance(quota, scope, tool.policy.cost, self.quota_store, self.quota_runner)

    def _fallback(self, tool: Tool) -> Guard | str | None:
        fallback = tool.policy.fallback
        if fallback == tool.name:
            raise DefinitionError(f"Tool {tool.name!r} cannot be its own fallback. Use retries for that.")
        if callable(fallback):
            return self._guard(Tool.of(fallback, f"{tool.name}.fallback", {}), None)
        return fallback


def _assign(call: Call, guard: Guard) -> Guard:
    call.tool, call.breaker = guard.tool, guard.breaker
    call.quota_requested = guard.tool.policy.cost
    if guard.allowance is None:
        call.buckets = guard.buckets
    deadline = call.began + guard.timeout_ms / 1000
    if deadline <= call.deadline:
        call.deadline, call.timeout_ms = deadline, guard.timeout_ms
    else:
        call.timeout_ms = max(0, round((call.deadline - call.began) * 1000))
    return guard
