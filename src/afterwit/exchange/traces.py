"""Traces as the ACE pattern CLI writes them: one JSON object, a list of them, or JSON Lines."""

from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from afterwit.core.errors import InputError
from afterwit.core.json_text import json_values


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
    found: list[WrittenTrace] = []
    for place, value in json_values(text, source):
        if isinstance(value, list):
            found += (checked_trace(item, f"Trace {number} of {source}") for number, item in enumerate(value, 1))
        else:
            found.append(checked_trace(value, f"{place.capitalize()} of {source}"))
    if not found:
        raise InputError(f"{source} holds no trace.")
    return found


def checked_trace(item: object, where: str) -> WrittenTrace:
    try:
        return WrittenTrace.model_validate(item)
    except ValidationError as error:
        first = error.errors()[0]
        if any(each["type"].startswith("recursion_") for each in error.errors()):
            raise InputError(f"{where} is nested too many levels deep, so nothing was stored.") from None
        field = ".".join(map(str, first["loc"][:2]))
        raise InputError(f"{where} is wrong, so nothing was stored: {field or 'it'}: {first['msg']}.") from None
