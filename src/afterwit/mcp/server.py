"""The protocol: listing and calling tools, and serving the registry's prompts."""

import asyncio
import inspect
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import TextIOWrapper
from typing import Any, BinaryIO, TypeVar

from afterwit import __version__
from afterwit.core.errors import AfterwitError, InputError, MissingExtraError, first_line
from afterwit.core.text import clip

try:
    import anyio
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server
except ModuleNotFoundError as error:
    raise MissingExtraError("The MCP server", "mcp") from error

from afterwit.kernel.arguments import TypedArguments
from afterwit.kernel.jsonable import jsonable
from afterwit.mcp import memory, pages, playbook, prompts
from afterwit.mcp.lent import Lent
from afterwit.mcp.offers import Access, Offer
from afterwit.prompts import variables

__all__ = ["Access", "Lent", "build", "serve"]

T = TypeVar("T")

OFFERS = (*memory.OFFERS, *playbook.OFFERS, *prompts.OFFERS)
INSTRUCTIONS = (
    "Afterwit remembers what worked in this project. Call ace_search before a task and when an error appears. "
    "When the task is done, call ace_learn with the search's session_id and the ids of the lessons that you applied."
)
ERROR_TOKENS = 300

log = logging.getLogger("afterwit.mcp")


def build(access: Access, lent: Lent | None = None) -> Server[Any]:
    handlers = _Handlers(access, lent)
    return Server(
        "afterwit",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )


async def serve(server: Server[Any], wire: BinaryIO) -> None:
    """Until the client closes standard input."""
    async with stdio_server(stdout=anyio.wrap_file(TextIOWrapper(wire, "utf-8", newline="\n"))) as (read, write):
        await server.run(read, write, server.create_initialization_options())


class _Handlers:
    def __init__(self, access: Access, lent: Lent | None) -> None:
        self._access, self._lent = access, lent
        self._own: dict[str, tuple[Callable[..., Any], TypedArguments]] = {}
        self._tools: dict[str, types.Tool] = {}
        self._warmed = False
        for offer in OFFERS:
            if offer.needs is None or offer.needs in access.powers:
                name, function = offer.function.__name__, partial(offer.function, access)
                self._own[name] = function, TypedArguments(function)
                self._tools[name] = _tool(offer, self._own[name][1].schema, access)
        for tool in lent.listed() if lent else ():
            if self._tools.setdefault(tool.name, tool) is not tool:
                raise InputError(f"Afterwit has a tool named {tool.name} too. Rename yours.")

    async def list_tools(self, _context: object, _params: object) -> types.ListToolsResult:
        if not self._warmed:
            self._warmed = True
            threading.Timer(0.05, self._warm).start()  # after this reply, which its imports would hold up
        return types.ListToolsResult(tools=list(self._tools.values()))

    async def call_tool(self, _context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        name, arguments = params.name, params.arguments or {}
        if name not in self._tools:
            raise MCPError(types.INVALID_PARAMS, f"This server has no tool {name[:100]!r}.")
        if name in self._own or self._lent is None:
            text, failed = await asyncio.to_thread(self._call, name, arguments)
        else:
            text, failed = await self._lent.call(name, arguments)
            text = text if pages.fits(text) else self._access.pages.first({"result": text})
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def list_prompts(self, _context: object, _params: object) -> types.ListPromptsResult:
        def listed() -> list[types.Prompt]:
            project = self._access.project
            return [
                types.Prompt(
                    name=prompt.slug,
                    description=prompt.description or None,
                    arguments=[
                        types.PromptArgument(name=name, required=True)
                        for name in variables(project.prompt(prompt.slug).text)
                    ],
                )
                for prompt in project.prompts()
            ]

        return types.ListPromptsResult(prompts=await _or_protocol_error(listed))

    async def get_prompt(self, _context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        found = await _or_protocol_error(lambda: self._access.project.resolve(params.name, params.arguments))
        return types.GetPromptResult(
            description=f"{found.slug}, version {found.version}, episode {found.id}",
            messages=[types.PromptMessage(role="user", content=types.TextContent(text=found.text))],
        )

    def _call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        function, typed = self._own[name]
        try:
            with self._access.budget():
                reply = function(**typed.check(arguments))
            return reply if isinstance(reply, str) else self._access.pages.first(reply), False
        except AfterwitError as error:
            message = str(error)
        except Exception as error:
            log.exception("%s failed", name)
            message = f"{name} failed: {first_line(error)}. The server's log has more."
        return jsonable(clip(message, ERROR_TOKENS)), True

    def _warm(self) -> None:
        """Load the embedder and the index before the first search needs them. That search reports any trouble."""
        with suppress(Exception):
            self._access.project.search("start")


async def _or_protocol_error(work: Callable[[], T]) -> T:
    try:
        return await asyncio.to_thread(work)
    except AfterwitError as error:
        code = types.INVALID_PARAMS if isinstance(error, InputError) else types.INTERNAL_ERROR
        raise MCPError(code, str(error)) from error


def _tool(offer: Offer, schema: dict[str, Any], access: Access) -> types.Tool:
    return types.Tool(
        name=offer.function.__name__,
        title=offer.title,
        description=" ".join((inspect.getdoc(offer.function) or "").split()),
        input_schema=_plain(schema, schema.get("$defs", {})),
        annotations=types.ToolAnnotations(
            read_only_hint=offer.effect == "reads",
            destructive_hint=offer.effect == "changes" and "edit" in access.powers,
            idempotent_hint=offer.effect != "adds",
            open_world_hint=offer.spends and "spend" in access.powers,
        ),
    )


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Without references, titles and nulls: some hosts cannot follow the first, and all of them cost tokens."""
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain = {key: value for key, value in schema.items() if key not in ("$defs", "title") and value not in (None, "")}
    if choices := [_plain(each, definitions) for each in plain.pop("anyOf", ()) if each.get("type") != "null"]:
        plain |= choices[0]
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions) or {"type": "string"}
    if "properties" in plain:
        plain["properties"] = {name: _plain(each, definitions) for name, each in plain["properties"].items()}
    return plain
