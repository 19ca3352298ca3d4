"""Reading and adding to the requests and replies of Chat Completions and of Responses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from dataclasses import field as default
from typing import Any, Protocol

from afterwit.integrations.steps import field, followed_by, text_in

Request = dict[str, Any]


@dataclass(slots=True)
class Call:
    id: str = ""
    name: str = ""
    arguments: str = ""


@dataclass(frozen=True, slots=True)
class Asked:
    question: str | None
    """The last thing that the user said. None if the server holds that part of the conversation."""
    events: list[Call | tuple[str, str]]
    """Since then: the model's tool calls, and the results by call id."""


@dataclass(slots=True)
class Said:
    model: str | None = None
    text: str = ""
    calls: dict[int, Call] = default(default_factory=dict)
    done: bool = False
    failure: str | None = None


class Dialect(Protocol):
    listed: str
    """The argument that holds the conversation."""

    def asked(self, request: Request) -> Asked: ...
    def with_lessons(self, request: Request, lessons: str) -> Request: ...
    def hear(self, said: Said, reply: Any) -> None: ...
    def hear_chunk(self, said: Said, chunk: Any) -> None: ...


class Chat:
    listed = "messages"

    def asked(self, request: Request) -> Asked:
        question, later = _since_question(request["messages"])
        events: list[Call | tuple[str, str]] = []
        for message in later:
            events += map(_chat_call, field(message, "tool_calls") or ())
            if field(message, "role") == "tool":
                events.append((field(message, "tool_call_id"), text_in(field(message, "content"))))
        return Asked(question, events)

    def with_lessons(self, request: Request, lessons: str) -> Request:
        messages = request["messages"]
        added = _after_system_text(messages, lessons, "text") or [{"role": "system", "content": lessons}, *messages]
        return request | {"messages": added}

    def hear(self, said: Said, reply: Any) -> None:
        message = reply.choices[0].message
        said.model, said.text, said.done = reply.model, message.content or message.refusal or "", True
        said.calls = dict(enumerate(map(_chat_call, message.tool_calls or ())))

    def hear_chunk(self, said: Said, chunk: Any) -> None:
        said.model = chunk.model or said.model
        for choice in chunk.choices or ():
            if choice.index:
                continue
            said.text += field(choice.delta, "content") or field(choice.delta, "refusal") or ""
            for part in field(choice.delta, "tool_calls") or ():
                call, more = said.calls.setdefault(part.index, Call()), _chat_call(part)
                call.id, call.name = call.id or more.id, call.name or more.name
                call.arguments += more.arguments
            said.done = said.done or bool(choice.finish_reason)


class Responses:
    listed = "input"

    def asked(self, request: Request) -> Asked:
        given = request.get("input") or []
        question, later = (given, ()) if isinstance(given, str) else _since_question(given)
        events: list[Call | tuple[str, str]] = []
        for item in later:
            if field(item, "type") in ("function_call_output", "custom_tool_call_output"):
                events.append((field(item, "call_id"), text_in(field(item, "output"))))
            events += _response_calls([item])
        return Asked(question, events)

    def with_lessons(self, request: Request, lessons: str) -> Request:
        """In `instructions` where that is last, since the server does not keep those for the next turn."""
        given = request.get("input")
        if isinstance(given, list) and (added := _after_system_text(given, lessons, "input_text")):
            return request | {"input": added}
        if request.get("prompt") and not request.get("instructions"):  # they would replace the stored prompt's
            items = [{"role": "user", "content": given}] if isinstance(given, str) else given or []
            return request | {"input": [{"role": "developer", "content": lessons}, *items]}
        return request | {"instructions": followed_by(request.get("instructions"), lessons)}

    def hear(self, said: Said, reply: Any) -> None:
        said.model, said.text, said.done = reply.model, reply.output_text or said.text, True
        said.calls = dict(enumerate(_response_calls(reply.output)))
        said.failure = reply.error.message if reply.error else None

    def hear_chunk(self, said: Said, chunk: Any) -> None:
        if chunk.type == "response.output_text.delta":
            said.text += chunk.delta
        elif chunk.type in ("response.completed", "response.incomplete", "response.failed"):
            self.hear(said, chunk.response)
        elif chunk.type == "error":
            said.failure, said.done = chunk.message, True


def _since_question(items: Sequence[Any]) -> tuple[str | None, Sequence[Any]]:
    for at in reversed(range(len(items))):
        if field(items[at], "role") == "user":
            return text_in(field(items[at], "content")), items[at + 1 :]
    return None, items


def _after_system_text(items: Sequence[Any], lessons: str, part_type: str) -> list[Any] | None:
    """Within the last opening system message, because some chat templates allow only one."""
    opening = next(
        (at for at, item in enumerate(items) if field(item, "role") not in ("system", "developer")), len(items)
    )
    if not opening:
        return None
    last = dict(items[opening - 1])
    last["content"] = followed_by(last["content"], lessons, part_type)
    return [*items[: opening - 1], last, *items[opening:]]


def _chat_call(call: object) -> Call:
    inner = field(call, "function") or field(call, "custom")
    return _call(field(call, "id"), inner)


def _response_calls(items: Iterable[object]) -> list[Call]:
    calls = (item for item in items if field(item, "type") in ("function_call", "custom_tool_call"))
    return [_call(field(item, "call_id"), item) for item in calls]


def _call(key: str | None, record: object) -> Call:
    return Call(key or "", field(record, "name") or "", field(record, "arguments") or field(record, "input") or "")
