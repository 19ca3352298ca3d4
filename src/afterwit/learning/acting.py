"""A model that calls tools through the kernel until it has an answer."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from afterwit.core.text import digest
from afterwit.kernel import Envelope
from afterwit.kernel.adapters import Toolset
from afterwit.models import Client, Memo, Message, Reply, Request, ToolCall, ToolDefinition
from afterwit.redaction import Redactor

MOST_TURNS = 12
MOST_CALLS_PER_TURN = 16
MOST_WAIT_SECONDS = 300
GAVE_UP = "(no answer: the agent was still calling tools when its turns ran out)"

Dispatch = Callable[[ToolCall], Awaitable[Envelope]]


@dataclass(frozen=True, slots=True)
class Acted:
    reply: Reply
    steps: list[dict[str, Any]]
    messages: tuple[Message, ...]
    """The whole conversation, to go on with."""


async def act(client: Client, toolset: Toolset, dispatch: Dispatch, request: Request, redact: Redactor) -> Acted:
    """What a tool returns is redacted before the model sees it. Calls run in the order that the model gave them."""
    request = replace(request, tools=tuple(ToolDefinition(**schema) for schema in toolset.schemas()))
    steps = []
    for _ in range(MOST_TURNS):
        reply = await client.complete(request)
        calls = reply.tool_calls[:MOST_CALLS_PER_TURN]
        turns = [Message("assistant", reply.text, calls, thoughts=reply.thoughts)]
        for call in calls:
            envelope = Envelope(redact.deep(json.loads((await dispatch(call)).to_json())))
            steps.append(envelope.to_dict())
            turns.append(Message("tool", toolset.render(envelope), answers=call))
        request = replace(request, messages=(*request.messages, *turns))
        if not calls:
            return Acted(reply, steps, request.messages)
    return Acted(Reply(GAVE_UP), steps, (*request.messages, Message("assistant", GAVE_UP)))


@dataclass(frozen=True, slots=True)
class Actor:
    """`act` for the rows of a run."""

    client: Client
    toolset: Toolset
    memo: Memo
    redact: Redactor
    _turns: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    async def __call__(self, row: str, request: Request) -> Acted:
        async with self._turns[row]:
            dispatch = _Rehearsal(self.toolset, self.memo, self.redact, row)
            return await act(self.client, self.toolset, dispatch, request, self.redact)


@dataclass
class _Rehearsal:
    """Dispatches one row's calls. Training answers a row several times, and must not act each time.

    A call with a side effect is made once for a row, and replayed after that, also in a resumed run. An idempotent
    one is replayed only after the same calls before it, since those may have changed what it reads.
    """

    toolset: Toolset
    memo: Memo
    redact: Redactor
    row: str
    history: tuple[str, ...] = ()

    async def __call__(self, call: ToolCall) -> Envelope:
        tool = self.toolset.tools.get(call.name)
        acts = tool is not None and not tool.policy.idempotent
        name = digest(call.name, _canonical(call.arguments))
        key = digest("tool", self.row, name, self.history.count(name) if acts else self.history)
        self.history += (name,)
        if (kept := self.memo.get(key)) is not None:
            return Envelope(json.loads(kept))
        attempt = next(f"{key} {number}" for number in count() if not self.memo.get(f"refused {key} {number}"))
        if acts:
            # Noted first, so that a run which is killed during the call does not make it again.
            if self.memo.get(f"started {attempt}"):
                raise RuntimeError(f"{call.name} was cut short in an earlier run, and may have acted")
            self.memo.put(f"started {attempt}", "yes")
        envelope = await self._in_turn(call)
        if envelope.outage and (not acts or envelope.outcome == "not_run"):
            self.memo.put(f"refused {attempt}", "yes")
        else:
            self.memo.put(key, json.dumps(self.redact.deep(json.loads(envelope.to_json()))))
        return envelope

    async def _in_turn(self, call: ToolCall) -> Envelope:
        """A run asks faster than live traffic does, so it waits for a rate limit that it has hit itself."""
        waited = 0.0
        while True:
            envelope = await self.toolset.adispatch(call.name, call.arguments)
            error = envelope.error
            if not (
                error and error.code == "quota.exceeded" and envelope.outcome == "not_run" and error.retry_after_ms
            ):
                return envelope
            waited += error.retry_after_ms / 1000
            if waited > MOST_WAIT_SECONDS:
                return envelope
            await asyncio.sleep(error.retry_after_ms / 1000)


def _canonical(arguments: str) -> object:
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return arguments
