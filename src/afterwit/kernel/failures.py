"""The error codes, and whose fault each one is."""

import math
from asyncio import CancelledError
from dataclasses import dataclass
from typing import Any, Literal, Self

from afterwit.core.errors import AfterwitError, InputError
from afterwit.kernel.errors import ToolError, ToolUnavailableError

Status = Literal["ok", "degraded", "timeout", "rejected", "error"]
Kind = Literal["caller", "denied", "tool", "outage"]
Code = Literal[
    "routing.not_found",
    "validation.invalid_params",
    "permission.denied",
    "tool.error",
    "tool.unavailable",
    "quota.exceeded",
    "execution.timeout",
    "execution.circuit_open",
    "execution.retry_exhausted",
    "internal.error",
]

MEANINGS: dict[Code, tuple[Status, Kind]] = {
    "routing.not_found": ("error", "caller"),
    "validation.invalid_params": ("error", "caller"),
    "permission.denied": ("rejected", "denied"),
    "tool.error": ("error", "tool"),
    "tool.unavailable": ("error", "outage"),
    "quota.exceeded": ("rejected", "outage"),
    "execution.timeout": ("timeout", "outage"),
    "execution.circuit_open": ("rejected", "outage"),
    "execution.retry_exhausted": ("error", "outage"),
    "internal.error": ("error", "outage"),
}


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a call gave no result."""

    code: Code
    message: str
    retry_after_ms: int | None = None
    suggestion: str | None = None
    """The tool that an unknown intent most resembles."""

    @property
    def status(self) -> Status:
        return MEANINGS[self.code][0]

    @property
    def kind(self) -> Kind:
        return MEANINGS[self.code][1]

    def to_dict(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "kind": self.kind,
            "message": self.message,
            "retry_after_ms": self.retry_after_ms,
            "suggestion": self.suggestion,
        }

    @classmethod
    def from_dict(cls, error: dict[str, Any]) -> Self:
        return cls(error["code"], error["message"], error["retry_after_ms"], error["suggestion"])


class CallError(AfterwitError):
    """A `Failure` as an exception. `Envelope.unwrap` raises it; dispatching never does."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure

    def __str__(self) -> str:
        return f"{self.failure.code}: {self.failure.message}"


def refusal(code: Code, message: str, retry_after: float | None = None) -> CallError:
    """The exception that ends a call early. `retry_after` is in seconds."""
    return CallError(Failure(code, message, _milliseconds(retry_after)))


def classify(error: BaseException, transient: tuple[type[Exception], ...] = ()) -> Failure:
    """What an exception that left a tool means to the tool's caller."""
    message = describe(error)
    if isinstance(error, CallError):
        # A call made by the tool failed. Whatever went wrong there, the outer caller made no mistake.
        code: Code = "tool.unavailable" if error.failure.kind == "outage" else "tool.error"
        return Failure(code, message, error.failure.retry_after_ms)
    if isinstance(error, ToolUnavailableError):
        return Failure("tool.unavailable", message, _milliseconds(error.retry_after))
    if isinstance(error, (ConnectionError, TimeoutError, CancelledError, *transient)):
        return Failure("tool.unavailable", message)
    if isinstance(error, PermissionError):
        return Failure("permission.denied", message)
    # Subclasses of ValueError, such as JSONDecodeError, are mostly about data that the tool fetched.
    if isinstance(error, InputError) or type(error) is ValueError:
        return Failure("validation.invalid_params", message)
    return Failure("tool.error", message)


def is_fault(error: BaseException, failure: Failure) -> bool:
    """Whether the exception is a sign that the tool is unwell, and not an answer of its own."""
    return failure.kind == "outage" or (failure.kind == "tool" and not isinstance(error, ToolError))


def describe(error: BaseException) -> str:
    name = type(error).__name__
    try:
        text = str(error)
    except Exception:
        return name
    if not text:
        return name
    return text if isinstance(error, AfterwitError) else f"{name}: {text}"


def _milliseconds(seconds: float | None) -> int | None:
    return None if seconds is None else math.ceil(seconds * 1000)
