"""Replies that were paid for, kept so that a resumed run does not pay again."""

import json
from dataclasses import asdict
from typing import Protocol

from afterwit.core.text import digest
from afterwit.models.protocol import Reply, Request, Tokens, ToolCall


class Memo(Protocol):
    """Durable text by key."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


def request_key(model_name: str, request: Request) -> str:
    return digest(model_name, asdict(request))


def dump_reply(reply: Reply) -> str:
    return json.dumps(asdict(reply))


def load_reply(text: str) -> Reply:
    data = json.loads(text)
    tokens = Tokens(**data["tokens"]) if data["tokens"] else None
    return Reply(data["text"], tokens, tuple(ToolCall(**call) for call in data["tool_calls"]), data["odds"])
