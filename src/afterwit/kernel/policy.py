"""The options of a tool, checked when it is declared."""

import difflib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict

from afterwit.kernel.errors import DefinitionError

MAX_TIMEOUT_MS = 7 * 24 * 3600 * 1000


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True, slots=True)
class Rule:
    """What a setting must be, in words and as a test."""

    wanted: str
    holds: Callable[[Any], bool]

    def check(self, name: str, value: object) -> None:
        if not self.holds(value):
            raise DefinitionError(f"{name} must be {self.wanted}, not {value!r}.")


POSITIVE = Rule("a number above 0", lambda value: is_number(value) and value > 0)
NOT_NEGATIVE = Rule("a number, 0 or more", lambda value: is_number(value) and value >= 0)
TIMEOUT = Rule("above 0 and at most a week", lambda value: is_number(value) and 0 < value <= MAX_TIMEOUT_MS)
COUNT = Rule("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
POSITIVE_COUNT = Rule("a whole number, 1 or more", lambda value: type(value) is int and value >= 1)
FLAG = Rule("True or False", lambda value: isinstance(value, bool))
TEXT = Rule("text", lambda value: isinstance(value, str))


@dataclass(frozen=True, slots=True)
class Quota:
    """`limit` units for each caller in each `period` of seconds. `callers` gives some their own limits."""

    limit: int
    period: float = 86_400
    callers: Mapping[str, int] | None = None

    def __post_init__(self) -> None:
        POSITIVE.check("A quota's period", self.period)
        for limit in (self.limit, *(self.callers or {}).values()):
            COUNT.check("A quota's limit", limit)

    def limit_for(self, caller: str) -> int:
        return (self.callers or {}).get(caller, self.limit)


QUOTA = Rule("a Quota", lambda value: isinstance(value, Quota))


class ToolOptions(TypedDict, total=False):
    """The keywords of `@tool` and `register`. docs/kernel.md explains each."""

    description: str
    parameters: Mapping[str, Any]
    timeout_ms: float
    attempt_timeout_ms: float
    run: Literal["inline", "process"]
    max_concurrency: int
    idempotent: bool
    retries: int
    backoff_ms: float
    transient: tuple[type[Exception], ...]
    failure_threshold: int
    recovery_timeout: float
    rate_limit: float
    capacity: int
    quota: Quota
    cost: int
    permissions: Collection[str]
    dangerous: bool
    cache_ttl: float
    fallback: str | Callable[..., Any]


_RULES = {
    "description": TEXT,
    "parameters": Rule("a JSON schema", lambda value: isinstance(value, Mapping)),
    "timeout_ms": TIMEOUT,
    "attempt_timeout_ms": TIMEOUT,
    "run": Rule("'inline' or 'process'", lambda value: value in ("inline", "process")),
    "max_concurrency": POSITIVE_COUNT,
    "idempotent": FLAG,
    "retries": COUNT,
    "backoff_ms": NOT_NEGATIVE,
    "transient": Rule(
        "a tuple of exception classes",
        lambda value: isinstance(value, tuple) and all(isinstance(c, type) and issubclass(c, Exception) for c in value),
    ),
    "failure_threshold": POSITIVE_COUNT,
    "recovery_timeout": NOT_NEGATIVE,
    "rate_limit": POSITIVE,
    "capacity": POSITIVE_COUNT,
    "quota": QUOTA,
    "cost": COUNT,
    "permissions": Rule(
        "a list of names",
        lambda value: isinstance(value, Collection) and all(isinstance(name, str) for name in value),
    ),
    "dangerous": FLAG,
    "cache_ttl": POSITIVE,
    "fallback": Rule("a tool's name or a function", lambda value: isinstance(value, str) or callable(value)),
}


def permission_set(names: Any) -> frozenset[str]:
    _RULES["permissions"].check("permissions", names)
    return frozenset([names] if isinstance(names, str) else names)


@dataclass(frozen=True, slots=True)
class Policy:
    """How a tool's calls are governed. None leaves a choice to the kernel, or switches a feature off."""

    timeout_ms: float | None = None
    attempt_timeout_ms: float | None = None
    run: Literal["inline", "process"] | None = None
    max_concurrency: int | None = None
    idempotent: bool = False
    retries: int | None = None
    backoff_ms: float = 50
    transient: tuple[type[Exception], ...] = ()
    failure_threshold: int = 5
    recovery_timeout: float = 30
    rate_limit: float | None = None
    capacity: int | None = None
    quota: Quota | None = None
    cost: int = 1
    permissions: frozenset[str] = frozenset()
    dangerous: bool = False
    cache_ttl: float | None = None
    fallback: str | Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        if self.capacity is not None and self.rate_limit is None:
            raise DefinitionError("capacity is the burst of a rate limit, so it needs rate_limit.")
        if self.dangerous and self.cache_ttl is not None:
            raise DefinitionError("A dangerous tool cannot be cached: a hit would skip its approval.")
        if self.run == "inline" and self.attempt_timeout_ms is not None:
            raise DefinitionError("An inline tool cannot be interrupted, so attempt_timeout_ms cannot apply.")

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        for name, value in options.items():
            if name not in _RULES:
                close = difflib.get_close_matches(name, _RULES, n=1)
                hint = f"Did you mean {close[0]!r}?" if close else f"The options are {', '.join(_RULES)}."
                raise DefinitionError(f"Unknown option {name!r}. {hint}")
            _RULES[name].check(name, value)
        settings = {name: value for name, value in options.items() if name in cls.__dataclass_fields__}
        return cls(**{**settings, "permissions": permission_set(options.get("permissions", ()))})
