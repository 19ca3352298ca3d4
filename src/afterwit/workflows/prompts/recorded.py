"""Answering an episode again with its tools' recorded results. No tool is ever run, so no side effect is repeated."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from afterwit.core.calls import call_in
from afterwit.kernel.adapters.toolset import MAX_RESULT_CHARS, Toolset, wire_name
from afterwit.kernel.envelope import Envelope
from afterwit.learning.acting import act
from afterwit.models import Client, Request, ToolCall
from afterwit.redaction import Redactor

_PARTS = {"intent", "execution", "payload", "error"}


class UnrecordedCallError(Exception):
    """What would have come of the call is unknown, so the episode gets no score."""


def can_replay(steps: Sequence[Any]) -> bool:
    """Only the kernel's envelopes hold both a call's arguments and its result."""
    return all(_is_envelope(step) for step in steps if call_in(step))


async def answer(client: Client, request: Request, steps: Sequence[Any], redact: Redactor) -> str:
    if not (tools := _Recording(steps)).left:
        return (await client.complete(request)).text
    return (await act(client, tools, tools.play, request, redact)).reply.text


class _Recording(Toolset):
    """It has no kernel. Each recorded result answers one call with the same name and arguments."""

    def __init__(self, steps: Sequence[Any]) -> None:
        self.max_chars = MAX_RESULT_CHARS
        self.left = [(wire_name(call.tool), Envelope(step)) for step in steps if (call := call_in(step))]

    def schemas(self) -> list[dict[str, Any]]:
        names: dict[str, dict[str, Any]] = {}
        for name, envelope in self.left:
            names.setdefault(name, {}).update({key: {} for key in envelope["intent"]["params"]})
        return [
            {"name": name, "description": "", "parameters": {"type": "object", "properties": properties}}
            for name, properties in sorted(names.items())
        ]

    async def play(self, call: ToolCall) -> Envelope:
        try:
            arguments = json.loads(call.arguments or "{}")
        except (ValueError, RecursionError):
            arguments = None
        for place, (name, envelope) in enumerate(self.left):
            if (name, envelope["intent"]["params"]) == (call.name, arguments):
                return self.left.pop(place)[1]
        raise UnrecordedCallError("The model made a tool call that the episode has no result for.")


def _is_envelope(step: Mapping[str, Any]) -> bool:
    if not (step.keys() >= _PARTS and all(isinstance(step[name], Mapping) for name in ("intent", "execution"))):
        return False
    error = step["error"]
    explained = error is None or (isinstance(error, Mapping) and {"code", "message"} <= error.keys())
    return (
        explained
        and isinstance(step["intent"].get("params"), Mapping)
        and {"status", "outcome"} <= step["execution"].keys()
    )
