"""The tools of an MCP server, run under kernel policy."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterable, Mapping
from concurrent.futures import Future
from contextvars import Context
from typing import Any, TypeVar, Unpack

from afterwit.core.errors import MissingExtraError
from afterwit.kernel.errors import DefinitionError, InvalidParamsError, ToolError, ToolUnavailableError
from afterwit.kernel.execution.threads import LoopThread
from afterwit.kernel.failures import describe
from afterwit.kernel.forks import renew_now_and_after_fork
from afterwit.kernel.kernel import ACTKernel
from afterwit.kernel.policy import Policy, ToolOptions
from afterwit.kernel.tools import Tool

try:
    from mcp import Client, MCPError, types
except ModuleNotFoundError as error:
    raise MissingExtraError("The MCP adapter", "mcp") from error

T = TypeVar("T")

CLOSE_SECONDS = 7
"""Enough for the SDK to ask a child server to leave, then terminate it, then kill it."""


def register_mcp_tools(
    kernel: ACTKernel,
    server: Any,
    prefix: str,
    *,
    only: Iterable[str] | None = None,
    overrides: Mapping[str, ToolOptions] | None = None,
    trust_hints: bool = False,
    connect_timeout: float = 30,
    **options: Unpack[ToolOptions],
) -> list[Tool]:
    """Register a server's tools as `<prefix>.<name>`, connected until the kernel shuts down.

    `server` is whatever `mcp.Client` takes: a URL, `StdioServerParameters`, or a server object.
    `options` apply to every tool, and `overrides` to the tools that it names. A tool that calls itself
    destructive needs approval. One that calls itself safe to repeat is believed only with `trust_hints`.
    """
    overrides = overrides or {}
    for each in (options, *overrides.values()):
        if Policy.from_options({**options, **each}).run is not None:
            raise DefinitionError("An MCP tool runs in its server, so `run` does not apply.")
    connection = _Connection(server, connect_timeout)
    try:
        listed = connection.list_tools()
        chosen = list(listed if only is None else only)
        if unknown := {*chosen, *overrides} - listed.keys():
            raise DefinitionError(f"The server has no tool named {', '.join(sorted(unknown))}.")
        tools = [
            Tool.of(
                connection.handler(name),
                f"{prefix}.{name}",
                {**_declared(listed[name], trust_hints), **options, **overrides.get(name, {})},
            )
            for name in chosen
        ]
        kernel.add_tools(tools)
    except BaseException:
        connection.close()
        raise
    kernel.on_shutdown(connection.close)
    return tools


def _declared(tool: types.Tool, trust_hints: bool) -> ToolOptions:
    hints = tool.annotations or types.ToolAnnotations()
    return {
        "description": tool.description or tool.title or tool.name,
        "parameters": tool.input_schema,
        "dangerous": bool(hints.destructive_hint and not hints.read_only_hint),
        "idempotent": trust_hints and bool(hints.idempotent_hint or hints.read_only_hint),
    }


class _Connection:
    """Lives on a loop of its own, so that any thread or loop can use it. Reconnects once it is lost."""

    def __init__(self, server: Any, connect_timeout: float) -> None:
        self._server = server
        self._connect_timeout = connect_timeout
        self._thread = LoopThread()
        renew_now_and_after_fork(self)

    def renew(self) -> None:
        self._client: asyncio.Future[Client | ToolUnavailableError] | None = None
        self._holders: dict[asyncio.Future[Any], asyncio.Task[None]] = {}

    def list_tools(self) -> dict[str, types.Tool]:
        try:
            return self._submit(self._list_tools()).result(self._connect_timeout)
        except (TimeoutError, MCPError) as error:
            raise ToolUnavailableError(f"The MCP server did not list its tools. {describe(error)}") from error

    def handler(self, name: str) -> Callable[[dict[str, Any]], Any]:
        async def call(params: dict[str, Any]) -> Any:
            return _payload(await asyncio.wrap_future(self._submit(self._call(name, dict(params)))))

        return call

    def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            self._submit(self._disconnect()).result(CLOSE_SECONDS)
        self._thread.close()

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._thread.loop())

    async def _list_tools(self) -> dict[str, types.Tool]:
        client = await self._connected()
        tools, cursor = {}, None
        while True:
            page = await client.list_tools(cursor=cursor)
            tools.update({tool.name: tool for tool in page.tools})
            if not (cursor := page.next_cursor):
                return tools

    async def _call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        client = await self._connected()
        used = self._client
        try:
            return await client.call_tool(name, arguments)
        except MCPError as error:
            if error.code == types.INVALID_PARAMS:
                raise InvalidParamsError(error.message) from error
            if error.code == types.CONNECTION_CLOSED and used is self._client and used in self._holders:
                self._client = None
                self._holders[used].cancel()
            if error.code in (types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT, types.INTERNAL_ERROR):
                raise ToolUnavailableError(f"The MCP server failed: {error.message}") from error
            raise

    async def _connected(self) -> Client:
        if self._client is None:
            self._client = ready = asyncio.get_running_loop().create_future()
            # The connection outlives this call, so it must not inherit the call's context.
            self._holders[ready] = asyncio.create_task(self._hold(ready), context=Context())
        client = await asyncio.shield(self._client)
        if isinstance(client, ToolUnavailableError):
            raise client
        return client

    async def _hold(self, ready: "asyncio.Future[Client | ToolUnavailableError]") -> None:
        """The SDK must be entered and left by one task."""
        reason = "The connection was closed."
        try:
            async with asyncio.timeout(self._connect_timeout) as timeout, Client(self._server) as client:
                timeout.reschedule(None)
                ready.set_result(client)
                await asyncio.Event().wait()
        except Exception as error:
            reason = describe(_first(error))
        finally:
            del self._holders[ready]
            if self._client is ready:
                self._client = None
            if not ready.done():
                ready.set_result(ToolUnavailableError(f"Cannot reach the MCP server. {reason}", started=False))

    async def _disconnect(self) -> None:
        if self._client in self._holders:
            self._holders[self._client].cancel()
        await asyncio.gather(*self._holders.values(), return_exceptions=True)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _payload(result: types.CallToolResult) -> Any:
    """Structured content if there is any, else the text, else the content blocks as data."""
    texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
    if result.is_error:
        raise ToolError("\n".join(texts) or "The MCP tool reported an error.")
    if result.structured_content is not None:
        return result.structured_content
    if len(texts) == len(result.content):
        return "\n".join(texts)
    return [block.model_dump(mode="json", by_alias=True, exclude_none=True) for block in result.content]
