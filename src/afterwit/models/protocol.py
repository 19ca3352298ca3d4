"""The one seam between Afterwit and any language model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's request to run a tool. `arguments` is JSON as the model wrote it, so it may be broken."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    """A tool that the model may call; `parameters` is a JSON schema."""

    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Message:
    """One turn. An assistant turn may hold `tool_calls`; a tool turn names the call that it `answers`."""

    role: Literal["user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    answers: ToolCall | None = None
    thoughts: str = ""
    """Of an assistant turn: its `Reply.thoughts`."""


@dataclass(frozen=True, slots=True)
class Request:
    """One call. `system` is the stable part, which providers may cache; what changes goes in `messages`."""

    system: str
    messages: tuple[Message, ...]
    role: str = "generator"
    """Who is asking: generator, reflector, curator, judge. Usage is counted by role."""
    max_tokens: int = 1024
    """Room for the visible answer. A model that thinks first is given more on top."""
    schema: Mapping[str, Any] | None = None
    """The JSON schema that the reply should follow."""
    choices: tuple[str, ...] = ()
    """The only valid replies. A model that can constrain its decoding keeps to them; others ignore this."""
    tools: tuple[ToolDefinition, ...] = ()

    @property
    def text(self) -> str:
        """The whole prompt as one string."""
        return "\n\n".join([self.system, *(message.content for message in self.messages)])


@dataclass(frozen=True, slots=True)
class Tokens:
    """What one attempt used. The four counts do not overlap; `output` includes thinking."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0

    @property
    def total(self) -> int:
        return self.input + self.cache_read + self.cache_write + self.output


@dataclass(frozen=True, slots=True)
class Reply:
    """A complete, usable answer. Cut-off, refused and empty replies are raised as errors instead."""

    text: str
    tokens: Tokens | None = None
    """None when the endpoint did not say: unknown is not zero."""
    tool_calls: tuple[ToolCall, ...] = ()
    odds: Mapping[str, float] = field(default_factory=dict)
    """The probability of each of the request's `choices`, from a model that exposes it."""
    thoughts: str = ""
    """Where tools were offered: the reasoning that the provider wants back unchanged, in a form of the model's own."""


class Model(Protocol):
    """Makes one attempt per call. Retries, limits and accounting belong to the caller."""

    @property
    def name(self) -> str:
        """`provider:name`, as the user gave it."""

    @property
    def paid(self) -> bool:
        """Whether calls may cost money."""

    @property
    def small(self) -> bool:
        """Whether the model is known to learn from worked examples only, and not from rules."""

    @property
    def constrains(self) -> bool:
        """Whether replies always keep to `Request.choices`, and come with `Reply.odds`."""

    @property
    def concurrency(self) -> int:
        """How many calls at once suit this model, unless the user says otherwise."""

    def price(self, tokens: Tokens) -> float | None:
        """US dollars for these tokens, or None when the price is unknown."""

    async def complete(self, request: Request) -> Reply:
        """Raise a `ModelError` for anything but a usable reply."""

    async def aclose(self) -> None:
        """Release connections. The model can be used again afterwards, from any event loop."""


@runtime_checkable
class SetsOwnCap(Protocol):
    """A model whose output cap may differ from `Request.max_tokens`. Limits are checked against its cap."""

    def output_cap(self, request: Request) -> int:
        """The most output tokens, thinking included, that this request can use."""
