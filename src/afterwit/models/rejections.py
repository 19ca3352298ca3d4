"""Sorting an endpoint's error by its body as well as its status."""

import json
import re
from dataclasses import dataclass
from typing import Any

from afterwit.models.errors import (
    BillingError,
    ConfigurationError,
    ModelError,
    TooLargeError,
    TransientError,
    UnusableReplyError,
)
from afterwit.models.protocol import Tokens

# Ordinary rate limits also speak of "billing" and "quota", so only these exact signs count.
_BILLING = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|billing_(not_active|error)"
    r"|credit balance is too low|specified (workspace )?api usage limits"
    r'|\blimit: 0(?![\d.,]\d)|"quotavalue": "0"'
)
_TOO_LARGE = re.compile(
    r"context_length_exceeded|exceed_context_size|request[ _]too[ _]large|prompt is too long"
    r"|maximum context length|exceeds? (the )?(\w+ )?context|exceeds the maximum number of tokens"
)
_REFUSED = re.compile(r"content_(policy|filter)|invalid_prompt|moderation|flagged|guardrail")
_ABOUT_SCHEMA = re.compile(r"response_format|json_schema|json_validate|structured output|requested parameters")


@dataclass(eq=False)
class Rejection(Exception):
    """What an endpoint said in place of a reply. `status` is None when it sent no HTTP error."""

    status: int | None
    body: object
    tokens: Tokens | None = None
    retry_after: float | None = None
    should_retry: bool | None = None
    """The endpoint's `x-should-retry` header."""
    kind: type[ModelError] | None = None
    """The sort, where the provider's library has already told it."""

    @property
    def message(self) -> str:
        error = self._error()
        return str(error.get("message") or error.get("detail") or error or "no details")

    def mentions(self, words: str) -> bool:
        return words in self._signs()

    def sort(self) -> type[ModelError]:
        signs, status = self._signs(), self._status()
        if status == 402:
            return BillingError if self.retry_after is None else TransientError
        if _BILLING.search(signs):
            return BillingError
        if status == 413 or _TOO_LARGE.search(signs):
            return TooLargeError
        if self.kind:
            return self.kind
        if status in (None, 400, 403) and _REFUSED.search(signs):
            return UnusableReplyError
        passing = status is None or status in (408, 409, 425, 429, 498) or (status >= 500 and status != 501)
        if passing:
            return ModelError if self.should_retry is False else TransientError
        return TransientError if self.should_retry else ConfigurationError

    def may_concern_schema(self) -> bool:
        """Servers word this in many ways, so any unexplained refusal of the request's form counts."""
        sort = self.sort()
        if sort is ConfigurationError and self._status() in (400, 422):
            return True
        return sort in (ConfigurationError, TransientError) and bool(_ABOUT_SCHEMA.search(self._signs()))

    def _status(self) -> int | None:
        code = self._error().get("code")
        return self.status or (code if isinstance(code, int) and 400 <= code < 600 else None)

    def _error(self) -> dict[str, Any]:
        body = self.body[0] if isinstance(self.body, list) and self.body else self.body
        if isinstance(body, dict) and body.get("error"):
            body = body["error"]
        return body if isinstance(body, dict) else {"message": body} if body else {}

    def _signs(self) -> str:
        """Only the fields that describe the error: others may quote the user's text."""
        error = self._error()
        return f"{json.dumps([error.get(key) for key in ('type', 'code', 'details')])} {self.message}".lower()
