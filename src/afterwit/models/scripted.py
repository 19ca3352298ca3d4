"""A model that follows a script, for tests that need no key and no network."""

import inspect
import json
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from afterwit.core.errors import InputError
from afterwit.models.budget import prompt_tokens, reply_tokens
from afterwit.models.errors import ConfigurationError
from afterwit.models.protocol import Reply, Request, Tokens
from afterwit.models.replies import usable_reply

Line: TypeAlias = str | dict[str, Any] | Reply | BaseException
Part: TypeAlias = Callable[[Request], Line | Awaitable[Line]] | Sequence[Line]
Script: TypeAlias = Part | Mapping[str, Part]


class ScriptedModel:
    """`script` is a function of the request, a list of replies played in order, or either of these by role.

    A reply is text, a dict (sent as JSON), a `Reply` (returned as it is), or an exception to raise.
    `price` is dollars per million input and output tokens, and makes the model count as paid.
    """

    def __init__(
        self,
        script: Script,
        *,
        name: str = "scripted",
        small: bool = False,
        constrains: bool = False,
        concurrency: int = 8,
        price: tuple[float, float] | None = None,
    ) -> None:
        self.name = name
        self.small = small
        self.constrains = constrains
        self.concurrency = concurrency
        self.paid = price is not None
        self.requests: list[Request] = []
        self._price = price or (0.0, 0.0)
        self._parts: dict[str | None, Callable[[Request], Line | Awaitable[Line]]] = (
            {role: _player(part) for role, part in script.items()}
            if isinstance(script, Mapping)
            else {None: _player(script)}
        )

    def price(self, tokens: Tokens) -> float | None:
        return ((tokens.total - tokens.output) * self._price[0] + tokens.output * self._price[1]) / 1e6

    async def complete(self, request: Request) -> Reply:
        self.requests.append(request)
        play = self._parts.get(request.role) or self._parts.get(None)
        if play is None:
            raise ConfigurationError(f"The script has no part for the {request.role} role. Add one.")
        played = play(request)
        line = await played if inspect.isawaitable(played) else played
        if isinstance(line, BaseException):
            raise line
        if isinstance(line, Reply):
            return line
        text = line if isinstance(line, str) else json.dumps(line, ensure_ascii=False)
        tokens = Tokens(input=prompt_tokens(request), output=reply_tokens(Reply(text)))
        reply = usable_reply(self.name, text, tokens)
        if not (self.constrains and request.choices):
            return reply
        if reply.text not in request.choices:
            raise ConfigurationError(f"The scripted reply {reply.text!r} is not among the choices. Change it.")
        return replace(reply, odds={choice: float(choice == reply.text) for choice in request.choices})

    async def aclose(self) -> None:
        """There is nothing to release."""


def _player(part: Part) -> Callable[[Request], Line | Awaitable[Line]]:
    if callable(part):
        return part
    if isinstance(part, str) or not isinstance(part, Sequence):
        raise InputError(f"A script is a function or a list of replies, not {part!r}.")
    lines: Iterator[Line] = iter(part)
    return lambda request: next(
        lines, ConfigurationError(f"The script has no reply left for the {request.role} role. Add more.")
    )
