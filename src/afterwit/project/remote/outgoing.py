"""A call's arguments on their way out: named, and redacted before they leave the machine."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from afterwit.core.errors import InputError
from afterwit.project.remote.operations import Operation
from afterwit.redaction import Redactor
from afterwit.workflows.memory import traces
from afterwit.workflows.memory.traces import Trace

TEXTS = frozenset(
    "add answer bullets comment content description domain expected input locked model note objective output query"
    " reason section shared steps text triggers variables".split()
)
"""The arguments that hold users' text. The others are ids, names and numbers, which must arrive as they are."""


def named(operation: Operation, positional: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given. A wrong name is a TypeError, as it is locally."""
    given = inspect.signature(operation.function).bind(None, *positional, **keywords).arguments
    if given.get("random") is not None:
        raise InputError("A server draws its own random numbers. Pass explore=False for results that repeat.")
    return {name: value for name, value in given.items() if name in operation.signature.parameters}


def redacted(arguments: Mapping[str, Any], redact: Redactor) -> dict[str, Any]:
    return {name: _text(value, redact) if name in TEXTS else value for name, value in arguments.items()}


def trace(given: Trace, redact: Redactor) -> Trace:
    """Checked as the server will check it. The end user's id goes as it is, and the server keeps its hash."""
    ready = traces.cleaned(given, redact)
    details = {name: value for name, value in ready.outcome.details.items() if name != "task"}
    outcome = replace(ready.outcome, details={}, user=None)
    return replace(ready, task=ready.task or redact(given.task), outcome=outcome, details=details, domain=None)


def _text(value: Any, redact: Redactor) -> Any:
    """An object becomes text first, or its secrets would leave with it. Before that, text must be fit to encode."""
    value = redact.deep(value)
    if value is None or isinstance(value, str):
        return value
    try:
        return redact.deep(to_jsonable_python(value, fallback=str, inf_nan_mode="strings"))
    except ValueError as error:
        raise InputError(f"That cannot be sent as JSON: {error}.") from None
