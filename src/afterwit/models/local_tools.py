"""Tool calls for a local model, as constrained JSON: its chat template may know nothing of tools."""

import json
from dataclasses import replace
from typing import Any

from afterwit.core.text import digest
from afterwit.models.protocol import Message, Reply, Request, ToolCall


def without_tools(request: Request) -> Request:
    """The same request, asking for one JSON object that is either a call or the answer."""
    listing = "\n".join(
        f"- {tool.name}({', '.join(tool.parameters.get('properties', {}))}): {tool.description}"
        for tool in request.tools
    )
    system = (
        f"{request.system}\n\nYou can use these tools:\n{listing}\n"
        'To use one, reply {"tool": its name, "arguments": {...}}. When you know the answer, reply {"answer": "..."}.'
    )
    definitions: dict[str, Any] = {}
    for tool in request.tools:
        definitions |= tool.parameters.get("$defs", {})
    calls = [_closed(tool={"const": tool.name}, arguments=dict(tool.parameters)) for tool in request.tools]
    answer = _closed(answer={"enum": list(request.choices)} if request.choices else {"type": "string"})
    schema = {"anyOf": [*calls, answer], "$defs": definitions}
    messages = tuple(map(_plain, request.messages))
    return replace(request, system=system, messages=messages, schema=schema, choices=(), tools=())


def with_tools(reply: Reply, request: Request) -> Reply:
    said = json.loads(reply.text)
    if "answer" in said:
        return replace(reply, text=said["answer"])
    call = ToolCall(f"call_{digest(len(request.messages), said)[:12]}", said["tool"], json.dumps(said["arguments"]))
    return replace(reply, text="", tool_calls=(call,))


def _closed(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _plain(message: Message) -> Message:
    if message.answers:
        return Message("user", f"The tool {message.answers.name} returned: {message.content}\nNow give the answer.")
    if message.role != "assistant":
        return message
    calls = [f'{{"tool": {json.dumps(call.name)}, "arguments": {call.arguments}}}' for call in message.tool_calls]
    return Message("assistant", "\n".join(calls) or json.dumps({"answer": message.content}, ensure_ascii=False))
