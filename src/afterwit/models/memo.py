"""Replies that were paid for, kept so that a resumed run does not pay again."""

import json
from dataclasses import asdict, replace
from typing import Protocol

from afterwit.core.text import digest
from afterwit.models.protocol import Reply, Request, Tokens, ToolCall


class Memo(Protocol):
    """Durable text by key."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


def request_key(model_name: str, request: Request) -> str:
    """Thoughts are left out: they follow from the turns before them."""
    fields = asdict(replace(request, schema=None))
    fields["schema"] = request.schema  # it needs no deep copy
    for message in fields["messages"]:
        del message["thoughts"]
    return digest(model_name, fields)


def dump_reply(reply: Reply) -> str:
    return json.dumps(asdict(reply))


def load_reply(text: str) -> Reply:
    data = json.loads(text)
    tokens = Tokens(**data["tokens"]) if data["tokens"] else None
    calls = tuple(ToolCall(**call) for call in data["tool_calls"])
    return Reply(data["text"], tokens, calls, data["odds"], data.get("thoughts", ""))
