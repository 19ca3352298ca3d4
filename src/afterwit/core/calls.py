"""Reading an episode's steps. A step is any JSON value: an envelope of the kernel, or what a caller wrote."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from afterwit.core.text import MAX_NAME_LENGTH

BREAKER_STATES = ("closed", "open", "half-open")


class ToolCall(NamedTuple):
    tool: str
    failed: bool
    code: str
    """The kernel's name for the failure."""
    duration_ms: float | None
    breaker: str | None


def call_in(step: Any) -> ToolCall | None:
    """None if the step names no tool."""
    if not isinstance(step, Mapping):
        return None
    intent, execution, error = (_part(step, name) for name in ("intent", "execution", "error"))
    routed = ".".join(name for name in (intent.get("tool"), intent.get("action")) if isinstance(name, str))
    tool = routed or intent.get("raw_intent") or step.get("tool") or step.get("action")
    if not (isinstance(tool, str) and tool.strip()):
        return None
    breaker = execution.get("breaker_state")
    code = str(error.get("code") or "")[:MAX_NAME_LENGTH]
    return ToolCall(
        tool[:MAX_NAME_LENGTH], failed(step), code, duration(step), breaker if breaker in BREAKER_STATES else None
    )


def outage_in(steps: Iterable[Any]) -> str | None:
    """The first tool that could not serve a call. A failure after that says nothing about the lessons."""
    for step in steps:
        error = step.get("error") if isinstance(step, Mapping) else None
        if isinstance(error, Mapping) and error.get("kind") == "outage":
            return f"{error.get('code')}: {error.get('message')}"
    return None


def failed(step: Mapping[str, Any]) -> bool:
    return bool(step.get("error") or step.get("is_error") or step.get("success") is False or step.get("ok") is False)


def duration(step: Mapping[str, Any]) -> float | None:
    start, end = milliseconds(step, "start_ms"), milliseconds(step, "end_ms")
    if start is not None and end is not None and start <= end:
        return end - start
    own = milliseconds(step, "duration_ms")
    return milliseconds(_part(step, "execution"), "latency_ms") if own is None else own


def milliseconds(step: Mapping[str, Any], name: str) -> float | None:
    time: Any = step.get(name)
    return time if type(time) in (int, float) and 0 <= time < 2**53 else None


def _part(step: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    part = step.get(name)
    return part if isinstance(part, Mapping) else {}
