"""What models behind an HTTP address share: output caps, the schema fallback, errors and connections."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, Protocol, TypeVar
from urllib.parse import urlsplit

from afterwit.core.addresses import is_loopback
from afterwit.core.text import clip
from afterwit.models.errors import (
    BillingError,
    ConfigurationError,
    ModelError,
    TooLargeError,
    TransientError,
    UnusableReplyError,
)
from afterwit.models.protocol import Reply, Request, Tokens, ToolCall
from afterwit.models.rejections import Rejection
from afterwit.models.replies import usable_reply, without_thoughts

CONNECT_SECONDS = 10.0
READ_SECONDS = 600.0

_ADVICE: dict[type[ModelError], str] = {
    ModelError: "The endpoint says that trying again will not help.",
    UnusableReplyError: "Reword the input, or use another model.",
    TransientError: "Try again later.",
    TooLargeError: "Shorten the input, or lower the output cap.",
    BillingError: "Add credit, or raise the account's quota or spending limit.",
    ConfigurationError: "Check the model name, the base URL and the settings.",
}


@dataclass(frozen=True)
class Endpoint:
    """Where a model is, and what the user set for it."""

    spec: str
    model: str
    url: str
    key: str | None = field(default=None, repr=False)
    key_source: str = "AFTERWIT_API_KEY"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    temperature: float | None = None
    max_tokens: int | None = None

    @cached_property
    def loopback(self) -> bool:
        """`OLLAMA_HOST` often names the address that the server listens on."""
        host = urlsplit(self.url).hostname
        return is_loopback(host) or host in ("0.0.0.0", "::")

    def without_secrets(self, text: str) -> str:
        values = [word for value in self.headers.values() for word in value.split() if len(word) >= 8]
        for secret in filter(None, [self.key, urlsplit(self.url).password, *values]):
            text = text.replace(secret, "[hidden]")
        return text


@dataclass(frozen=True, slots=True)
class Completion:
    """An endpoint's answer in common terms, before it is judged usable."""

    text: str
    tokens: Tokens | None
    tool_calls: tuple[ToolCall, ...] = ()
    reasoned: bool = False
    cut_off: bool = False
    stopped: str | None = None
    """Why the model gave up, if it did: a refusal, a filter, a broken tool call."""
    thoughts: str = ""


class _Closable(Protocol):
    async def aclose(self) -> None: ...


Connection = TypeVar("Connection", bound=_Closable)


class PerLoop(Generic[Connection]):
    """One pool of connections for each event loop, since a pool cannot move between loops."""

    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self._open: dict[asyncio.AbstractEventLoop, Connection] = {}

    def get(self) -> Connection:
        loop = asyncio.get_running_loop()
        if loop not in self._open:
            for other in list(self._open):
                if other.is_closed():
                    self._open.pop(other, None)
            self._open[loop] = self._connect()
        return self._open[loop]

    async def aclose(self) -> None:
        if connection := self._open.pop(asyncio.get_running_loop(), None):
            await connection.aclose()


class RemoteModel(ABC):
    """A subclass speaks one wire format, in `_send`."""

    small = False
    constrains = False
    concurrency = 32
    headroom = 4096
    """Output tokens allowed for thinking, on top of those for the answer."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.name = endpoint.spec
        self.paid = not endpoint.loopback
        self._endpoint = endpoint
        self._thinks = False
        self._takes_schema = True
        self._cut_off: set[int] = set()

    def price(self, tokens: Tokens) -> float | None:
        if not self.paid:
            return 0.0
        from afterwit.models.prices import list_price

        return list_price(tokens, self._endpoint.model, self._endpoint.url)

    def output_cap(self, request: Request) -> int:
        # Thoughts that are cut off may carry no mark, so a prompt that ran out gets headroom in any case.
        shares = self._thinks + (hash(request.text) in self._cut_off)
        return self._endpoint.max_tokens or request.max_tokens + shares * self.headroom

    async def complete(self, request: Request) -> Reply:
        if request.schema and not self._takes_schema:
            request = replace(request, schema=None)
        try:
            request.text.encode()
        except UnicodeEncodeError:
            raise ModelError("The prompt holds a lone surrogate. Mend its text.", tokens=Tokens()) from None
        try:
            done = await self._send(request, self.output_cap(request))
        except Rejection as rejection:
            raise self._error(rejection, request) from None
        visible = without_thoughts(done.text)
        self._thinks |= done.reasoned or visible != done.text.strip()
        if done.cut_off or visible is None:
            self._cut_off.add(hash(request.text))
        if done.stopped:
            raise UnusableReplyError(
                f"{self.name} gave no answer ({self._quote(done.stopped)}). {_ADVICE[UnusableReplyError]}",
                tokens=done.tokens,
            )
        reply = usable_reply(
            self.name, done.text, done.tokens, done.tool_calls, cut_off=done.cut_off, reasoned=done.reasoned
        )
        return replace(reply, thoughts=done.thoughts) if request.tools else reply

    @abstractmethod
    async def aclose(self) -> None: ...

    @abstractmethod
    async def _send(self, request: Request, cap: int) -> Completion:
        """Make one HTTP request. Raise a `Rejection` for an error."""

    def _adapt(self, rejection: Rejection, request: Request) -> bool:
        """Change how later requests are made, if that may overcome the rejection, and say whether it did."""
        if request.schema and rejection.may_concern_schema():
            self._takes_schema = False
            return True
        return False

    def _advice(self, rejection: Rejection) -> str:
        sort = rejection.sort()
        if sort is ConfigurationError and (rejection.status in (401, 403) or rejection.mentions("api key")):
            return f"Check the key in {self._endpoint.key_source}, and that it may use this model."
        return _ADVICE[sort]

    def _error(self, rejection: Rejection, request: Request) -> ModelError:
        status = f" with HTTP {rejection.status}" if rejection.status else ""
        message = f"{self.name} failed{status}: {self._quote(rejection.message)}. {self._advice(rejection)}"
        # The caller makes the adapted attempt, so that it is metered like any other.
        if self._adapt(rejection, request):
            return TransientError(message, tokens=rejection.tokens, retry_after=0.0)
        sort = rejection.sort()
        if sort is TransientError:
            return TransientError(message, tokens=rejection.tokens, retry_after=rejection.retry_after)
        return sort(message, tokens=rejection.tokens)

    def _quote(self, text: str) -> str:
        printable = "".join(c if c.isprintable() else " " for c in self._endpoint.without_secrets(text))
        return clip(" ".join(printable.split()), 90).rstrip(".")


def split_usage(prompt: int, output: int, cache_read: int = 0, cache_write: int = 0) -> Tokens | None:
    """From a prompt total that includes cached tokens. No prompt is empty, so all zeros mean unreported."""
    if min(prompt, output, cache_read, cache_write) < 0 or not prompt + output:
        return None
    return Tokens(max(0, prompt - cache_read - cache_write), cache_read, cache_write, output)
