"""Traces as the ACE pattern CLI writes them: one JSON object, a list of them, or JSON Lines."""

import json
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from afterwit.core.errors import InputError
from afterwit.core.json_size import check_json_size
from afterwit.exchange.files import parse_json


def _result(name: str) -> Any:
    """Under `result`, or beside `task`."""
    return Field(None, validation_alias=AliasChoices(AliasPath("result", name), name))


class WrittenTrace(BaseModel):
    """Unknown keys are ignored, and a step may be any JSON value."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    task: str
    trajectory: list[JsonValue] | str | None = Field(None, validation_alias=AliasChoices("trajectory", "steps"))
    success: bool | None = _result("success")
    score: float | None = _result("score")
    output: JsonValue = _result("output")
    error: JsonValue = _result("error")
    summary: str | None = _result("summary")
    playbook_used: list[str] | None = None
    applied: list[str] | None = None
    helpful: list[str] | None = None
    harmful: list[str] | None = None
    retrieval_id: str | None = None
    applied_log_ids: list[int] | None = None
    session_id: str | None = None
    user: str | None = Field(None, validation_alias=AliasChoices("user", "user_id"))
    untrusted: bool = False
    domain: str | None = None
    timestamp: str | None = None
    agent_id: str | None = None
    agent_type: str | None = None
    parent_agent_id: str | None = None
    git: dict[str, JsonValue] | None = None


def read_traces(text: str, source: str) -> list[WrittenTrace]:
    check_json_size(text, source)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        lines = [
            (f"Line {number} of {source}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip()
        ]
        if lines and not lines[0][1].rstrip().endswith("}"):
            parse_json(text, source)
        found = [(where, parse_json(line, where)) for where, line in lines]
    else:
        items = whole if isinstance(whole, list) else [whole]
        found = [(f"Trace {number} of {source}", item) for number, item in enumerate(items, 1)]
    if not found:
        raise InputError(f"{source} holds no trace.")
    return [checked_trace(item, where) for where, item in found]


def checked_trace(item: object, where: str) -> WrittenTrace:
    try:
        return WrittenTrace.model_validate(item)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][:2]))
        raise InputError(f"{where} is wrong, so nothing was stored: {field or 'it'}: {first['msg']}.") from None
