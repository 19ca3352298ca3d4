"""Streams that pass every chunk on, and record the reply when it is whole."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import Any

from openai import AsyncStream, Stream

from afterwit.core.errors import RunError
from afterwit.integrations.openai.exchange import Exchange

_CLOSED = "The stream was closed before its end."


class _Watched:
    def __init__(self, stream: Any, exchange: Exchange) -> None:
        self._stream, self._exchange = stream, exchange

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Closable(_Watched):
    def close(self) -> None:
        self._stream.close()
        self._exchange.end(RunError(_CLOSED))


class WatchedStream(_Closable, Stream[Any]):
    @property
    def response(self) -> Any:  # type: ignore[override]
        """Leaving a blocking `stream` block closes this, and not the stream."""
        return _Closable(self._stream.response, self._exchange)

    def __next__(self) -> Any:
        try:
            chunk = next(self._stream)
        except BaseException as error:
            self._exchange.end(None if isinstance(error, StopIteration) else error)
            raise
        self._exchange.hear_chunk(chunk)
        if self._exchange.due:  # before the last chunk is handed over, since many readers stop at it
            self._exchange.end()
        return chunk

    def __iter__(self) -> Iterator[Any]:
        return self


class WatchedAsyncStream(_Watched, AsyncStream[Any]):
    async def __anext__(self) -> Any:
        try:
            chunk = await anext(self._stream)
        except BaseException as error:
            await end(self._exchange, None if isinstance(error, StopAsyncIteration) else error)
            raise
        self._exchange.hear_chunk(chunk)
        if self._exchange.due:
            await end(self._exchange)
        return chunk

    def __aiter__(self) -> AsyncIterator[Any]:
        return self

    async def close(self) -> None:
        await self._stream.close()
        await end(self._exchange, RunError(_CLOSED))


async def end(exchange: Exchange, error: BaseException | None = None) -> None:
    await asyncio.shield(asyncio.to_thread(exchange.end, error))
