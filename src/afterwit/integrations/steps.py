"""What frameworks hand us, as the text and steps of an episode."""

import json
from asyncio import CancelledError
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from afterwit.core.errors import RunError
from afterwit.core.text import clip
from afterwit.kernel.failures import CallError, classify, describe
from afterwit.kernel.jsonable import jsonable

Step = dict[str, Any]

STEP_TOKENS = 2_000
_UNREACHABLE = {"TransportError", "APIConnectionError", "ModelAPIError", "FallbackExceptionGroup"}
"""By name, since the HTTP clients and SDKs that define them need not be installed."""
_MOST_CAUSES = 8


def as_text(value: object) -> str:
    data = jsonable(value)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def text_in(content: object) -> str:
    """Of a message's content, which is a text or a list of parts. Images and files are left out."""
    if isinstance(content, str):
        return content
    parts = content if isinstance(content, list | tuple) else ()
    texts = (part if isinstance(part, str) else field(part, "text") for part in parts)
    return "\n".join(text for text in texts if text and isinstance(text, str))


def followed_by(content: Any, lessons: str, part_type: str = "text") -> Any:
    """A system text with the lessons at its end. Its parts stay as they are, with any marks for a cache."""
    if not content or isinstance(content, str):
        return f"{content}\n\n{lessons}" if content else lessons
    return [*content, {"type": part_type, "text": lessons}]


def field(record: object, name: str) -> Any:
    """SDKs take their own objects and plain dicts alike."""
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def tool_step(tool: str, args: object = None, result: object = None, *, failed: bool = False) -> Step:
    step = {"tool": tool, "args": _bounded(_parsed(args)), "result": _bounded(result)}
    reported = _parsed(result)
    error = reported.get("error") if isinstance(reported, Mapping) else None
    # The kernel's adapters give the model an error that says whose fault it was.
    if isinstance(error, Mapping) and "kind" in error:
        return step | {"error": _bounded(error)}
    return step | {"error": {"kind": "tool", "code": "tool.error", "message": "The tool failed."}} if failed else step


def failure_step(error: BaseException, *, outage: bool = False) -> Step:
    """After an outage, a report of failure is not held against the lessons."""
    kind, code = ("outage", "agent.unavailable") if outage or _is_outage(error) else ("agent", "agent.error")
    return {"action": "raised", "error": {"kind": kind, "code": code, "message": clip(describe(error), STEP_TOKENS)}}


def _is_outage(error: BaseException | None) -> bool:
    for _ in range(_MOST_CAUSES):
        if error is None:
            break
        status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
        if (
            isinstance(error, RunError | CancelledError | KeyboardInterrupt | GeneratorExit)
            or (error.failure if isinstance(error, CallError) else classify(error)).kind == "outage"
            or (isinstance(status, int) and (status >= 500 or status in (401, 402, 403, 408, 429)))
            or any(kind.__name__ in _UNREACHABLE for kind in type(error).__mro__)
        ):
            return True
        error = error.__cause__
    return False


def _parsed(value: object) -> object:
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _bounded(value: object) -> Any:
    text = as_text(value)
    short = clip(text, STEP_TOKENS)
    return jsonable(value) if short == text else short
