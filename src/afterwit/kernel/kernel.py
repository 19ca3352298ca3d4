"""The kernel's public face: declare tools and routes, then dispatch."""

import inspect
import random
import re
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import Any, Self, TypeVar, Unpack

from afterwit.kernel import environment
from afterwit.kernel.breaker import BreakerState
from afterwit.kernel.cache import Cache
from afterwit.kernel.call import Call, CallOptions
from afterwit.kernel.envelope import Envelope
from afterwit.kernel.errors import DefinitionError
from afterwit.kernel.execution.runner import Hosts, Runner
from afterwit.kernel.idempotency import Keys
from afterwit.kernel.loading import Source, find_tools
from afterwit.kernel.middleware import Middleware, log_calls
from afterwit.kernel.pipeline import Approver, Pipeline
from afterwit.kernel.policy import COUNT, POSITIVE, POSITIVE_COUNT, QUOTA, TIMEOUT, Quota, ToolOptions
from afterwit.kernel.quotas import MemoryQuotas, QuotaStore
from afterwit.kernel.recording import record_calls, recording
from afterwit.kernel.registry import Registry
from afterwit.kernel.tools import Tool, is_async_callable
from afterwit.kernel.waiting import Clock, drive

F = TypeVar("F", bound=Callable[..., Any])
Params = Mapping[str, Any] | str | None


@dataclass(frozen=True, slots=True)
class Health:
    """One tool, just now."""

    breaker_state: BreakerState
    running: int
    queued: int
    overrun: int
    """How many of the running calls have outlived their callers."""


class ACTKernel:
    """Runs tools under their policies. Safe to share between threads and event loops."""

    def __init__(
        self,
        default_timeout_ms: float | None = None,
        default_retries: int | None = None,
        executor_max_workers: int = 10,
        *,
        approver: Callable[[Call], Any] | None = None,
        quota: Quota | None = None,
        quota_store: QuotaStore | None = None,
        middleware: Iterable[Middleware] = (),
        cache_size: int = 1024,
        max_keys: int = 10_000,
        key_ttl: float = 86_400,
        node: str = "local",
        clock: Clock | None = None,
        random: Callable[[], float] = random.random,
    ) -> None:
        POSITIVE_COUNT.check("executor_max_workers", executor_max_workers)
        POSITIVE_COUNT.check("cache_size", cache_size)
        POSITIVE_COUNT.check("max_keys", max_keys)
        POSITIVE.check("key_ttl", key_ttl)
        if quota is not None:
            QUOTA.check("quota", quota)
        self._clock = clock = clock or Clock()
        self._node = node
        hosts = Hosts(per_tool=executor_max_workers)
        self._registry = Registry(
            timeout_ms=environment.setting(default_timeout_ms, "default_timeout_ms", 5000, TIMEOUT),
            retries=int(environment.setting(default_retries, "default_retries", 2, COUNT)),
            quota=quota,
            quota_store=MemoryQuotas(wall=clock.wall) if quota_store is None else quota_store,
            quota_runner=Runner("The quota store", "thread", hosts),
            hosts=hosts,
            clock=clock,
            random=random,
        )
        self._pipeline = Pipeline(
            registry=self._registry,
            keys=Keys(max_keys, key_ttl, clock.now),
            cache=Cache(cache_size, clock.now),
            approver=None if approver is None else _approver(approver, hosts),
            middleware=(log_calls,) if environment.start_debug_log() else (),
        )
        for each in middleware:
            self.use(each)
        self._cleanup = ExitStack()
        self._cleanup.callback(hosts.close)
        weakref.finalize(self, hosts.close).atexit = False

    def register(self, function: F, name: str | None = None, **options: Unpack[ToolOptions]) -> F:
        """Add a tool. `name` and `options` override those of its `@tool`, which it need not have."""
        self.add_tools([Tool.of(function, name, options)])
        return function

    def register_tool(
        self, tool: str, action: str, handler: Callable[..., Any], metadata: Mapping[str, Any] | None = None
    ) -> None:
        """`register`, spelled as act-kernel spells it."""
        self.add_tools([Tool.of(handler, f"{tool}.{action}", metadata or {})])

    def register_module(self, source: Source) -> list[Tool]:
        """Add every `@tool` of a module, a dotted module name or a Python file, or else none of them."""
        tools = [Tool.of(function, None, {}) for function in find_tools(source)]
        self.add_tools(tools)
        return tools

    def add_tools(self, tools: Iterable[Tool]) -> None:
        """Add tools that are already built, such as another kernel's: all of them, or none."""
        self._registry.add(list(tools))

    def add_rule(self, phrase: str, tool: str, params: Mapping[str, Any] | None = None) -> None:
        """Route a whole phrase, such as `weather in {city}`. Placeholders become params."""
        self._registry.router.add_rule(phrase, tool, params or {})

    def add_route(
        self, pattern: str | re.Pattern[str], tool: str, action: str | None = None, *, rest: str | None = None
    ) -> None:
        """Route a prefix, whose remainder becomes the param `rest`, or a compiled regex with named groups."""
        name = tool if action is None else f"{tool}.{action}"
        if isinstance(pattern, str):
            self._registry.router.add_prefix(pattern, name, rest)
        elif rest is None:
            self._registry.router.add_regex(pattern, name)
        else:
            raise DefinitionError("`rest` is for prefixes. In a regex, use a named group.")

    def limit(self, tool: str, rate: float, capacity: int | None = None) -> None:
        """One rate limit, in calls a second, for all the actions of a tool together."""
        POSITIVE.check("rate", rate)
        if capacity is not None:
            POSITIVE_COUNT.check("capacity", capacity)
        self._registry.limit_group(tool, rate, capacity)

    def use(self, middleware: Middleware) -> Middleware:
        """Add a middleware inside those added before it."""
        if not any(map(inspect.isgeneratorfunction, (middleware, type(middleware).__call__))):
            raise DefinitionError("A middleware is a generator function: `def audit(call): envelope = yield`.")
        self._pipeline.middleware += (middleware,)
        return middleware

    def recording(self) -> AbstractContextManager[list[dict[str, Any]]]:
        """Within the block, the list gains the envelope of each call that this thread or task makes, as JSON values."""
        chain = self._pipeline.middleware
        if record_calls not in chain:  # only then, so that a kernel which never records pays nothing
            self._pipeline.middleware = (record_calls, *chain)
        return recording()

    def dispatch(
        self,
        intent: str,
        params: Params = None,
        context: Mapping[str, Any] | None = None,
        **options: Unpack[CallOptions],
    ) -> Envelope:
        """Run the tool for `intent`. Every failure comes back in the envelope; Ctrl-C propagates."""
        call = Call(intent, params, self._clock, self._node, True)
        return drive(self._pipeline.handle(call, _merged(context, options) if options else context))

    async def adispatch(
        self,
        intent: str,
        params: Params = None,
        context: Mapping[str, Any] | None = None,
        **options: Unpack[CallOptions],
    ) -> Envelope:
        """`dispatch` without blocking the event loop. Cancellation propagates."""
        call = Call(intent, params, self._clock, self._node, False)
        return await self._pipeline.handle(call, _merged(context, options) if options else context)

    @property
    def tools(self) -> dict[str, Tool]:
        return {name: guard.tool for name, guard in self._registry.guards.copy().items()}

    def health(self) -> dict[str, Health]:
        report = {}
        for name, guard in self._registry.guards.copy().items():
            slots = guard.runner.slots
            report[name] = Health(guard.breaker.state(), slots.taken, len(slots.queue), len(slots.overrun))
        return report

    def on_shutdown(self, callback: Callable[[], object]) -> None:
        self._cleanup.callback(callback)

    def shutdown(self) -> None:
        """Refuse new calls and let go of threads and connections. It never waits for a tool."""
        self._pipeline.closed = True
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()


def register_tools_from_module(kernel: ACTKernel, module: Source) -> list[Tool]:
    """`kernel.register_module`, spelled as act-kernel spells it."""
    return kernel.register_module(module)


def _approver(decide: Callable[[Call], Any], hosts: Hosts) -> Approver:
    return Approver(decide, Runner("The approver", "task" if is_async_callable(decide) else "thread", hosts))


def _merged(context: Mapping[str, Any] | None, options: CallOptions) -> Mapping[str, Any]:
    if unknown := options.keys() - CallOptions.__optional_keys__:
        raise TypeError(f"Unknown call option: {', '.join(sorted(unknown))}.")
    return {**(context or {}), **options}
