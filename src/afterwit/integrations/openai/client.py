"""A copy of a client whose calls to a model recall and record."""

import asyncio
from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from openai import AsyncOpenAI, AsyncStream, OpenAI, Stream

from afterwit.core.errors import InputError
from afterwit.integrations.openai.dialects import Chat, Request, Responses
from afterwit.integrations.openai.exchange import Exchange, Waiting
from afterwit.integrations.openai.streams import WatchedAsyncStream, WatchedStream, end
from afterwit.integrations.recorder import Options, Recorder

if TYPE_CHECKING:
    from afterwit.project import Project

Client = TypeVar("Client", bound=OpenAI | AsyncOpenAI)

_RAW = "X-Stainless-Raw-Response"


def with_memory(client: Client, project: "Project | str | None" = None, **options: Unpack[Options]) -> Client:
    """A copy that shares the client's connections. The client itself stays as it was."""
    if not isinstance(client, OpenAI | AsyncOpenAI):
        raise InputError(f"Give an OpenAI or AsyncOpenAI client, not a {type(client).__name__}.")
    return _copy(client, Recorder(project, **options), Waiting())  # type: ignore[no-any-return]


def _copy(client: Any, recorder: Recorder, waiting: Waiting, **options: Any) -> Any:
    twin = type(client).copy(client, **options)
    wrap = _awaitable if isinstance(twin, AsyncOpenAI) else _blocking
    for resource, dialect in ((twin.chat.completions, Chat()), (twin.responses, Responses())):
        for name in ("create", "parse"):  # `stream` calls `create`
            setattr(resource, name, wrap(getattr(resource, name), partial(Exchange, recorder, waiting, dialect)))
    twin.copy = twin.with_options = partial(_copy, twin, recorder, waiting)
    return twin


def _blocking(send: Callable[..., Any], new: Callable[[], Exchange]) -> Callable[..., Any]:
    @wraps(send)
    def call(**request: Any) -> Any:
        if _is_raw(request):
            return send(**request)
        exchange = new()
        request = exchange.begin(request)
        try:
            reply = send(**request)
        except BaseException as error:
            exchange.end(error)
            raise
        if isinstance(reply, Stream):
            return WatchedStream(reply, exchange)
        exchange.hear(reply)
        exchange.end()
        return reply

    return call


def _awaitable(send: Callable[..., Any], new: Callable[[], Exchange]) -> Callable[..., Any]:
    @wraps(send)
    async def call(**request: Any) -> Any:
        if _is_raw(request):
            return await send(**request)
        exchange = new()
        request = await asyncio.to_thread(exchange.begin, request)
        try:
            reply = await send(**request)
        except BaseException as error:
            await end(exchange, error)
            raise
        if isinstance(reply, AsyncStream):
            return WatchedAsyncStream(reply, exchange)
        exchange.hear(reply)
        await end(exchange)
        return reply

    return call


def _is_raw(request: Request) -> bool:
    """`with_raw_response` and `with_streaming_response` hand over a body that is the caller's to read."""
    return _RAW in (request.get("extra_headers") or ())
