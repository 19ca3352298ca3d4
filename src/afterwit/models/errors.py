"""Model failures, sorted by what can be done about them."""

from typing import ClassVar, Literal

from afterwit.core.errors import RunError
from afterwit.models.protocol import Tokens


class ModelError(RunError):
    """An attempt gave no usable reply. `tokens` is what it used, or None when that is unknown."""

    fatal: ClassVar[bool] = False
    """Whether every later call would fail too, so that the run should end and not only this row."""

    def __init__(self, message: str, *, tokens: Tokens | None = None) -> None:
        super().__init__(message)
        self.tokens = tokens


class TransientError(ModelError):
    """An outage or a rate limit. `retry_after` is the wait in seconds that the endpoint asked for."""

    def __init__(self, message: str, *, tokens: Tokens | None = None, retry_after: float | None = None) -> None:
        super().__init__(message, tokens=tokens)
        self.retry_after = retry_after


class TooLargeError(ModelError):
    """The request exceeds the context or a per-minute allowance. Only a smaller one can succeed."""


class BillingError(ModelError):
    """The account has no credit or quota left."""

    fatal = True


class ConfigurationError(ModelError):
    """The key, model name, address or a setting is wrong."""

    fatal = True


class UnusableReplyError(ModelError):
    """The reply was cut off, refused, empty, only reasoning, or invalid against the schema."""

    def __init__(self, message: str, *, tokens: Tokens | None = None, cut_off: bool = False) -> None:
        super().__init__(message, tokens=tokens)
        self.cut_off = cut_off


class BudgetError(RunError):
    """The next call could pass a limit, so it was not made."""

    fatal: ClassVar[bool] = True

    def __init__(self, limit: Literal["calls", "tokens", "cost"], amount: float, note: str = "") -> None:
        shown = f"${amount:g}" if limit == "cost" else f"{amount:,.0f} {limit}"
        super().__init__(f"The next model call could pass the limit of {shown}{note}. Raise it with --max-{limit}.")
        self.limit = limit
