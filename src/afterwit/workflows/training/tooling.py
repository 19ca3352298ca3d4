"""The tool kernel within a project: shared quotas, and an agent whose turns are episodes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Any, Protocol

from afterwit.core.errors import InputError
from afterwit.core.text import estimate_tokens
from afterwit.kernel import Account, Envelope
from afterwit.kernel.adapters import Toolset
from afterwit.learning.acting import act
from afterwit.models import Message, Request, ToolCall
from afterwit.store import Store, quotas
from afterwit.workflows.memory.search import Recalled
from afterwit.workflows.runs import Run

HISTORY_TOKENS = 8_000
INSTRUCTIONS = "You are a helpful assistant. Use the tools when they help, and say so when one fails."


@dataclass(frozen=True, slots=True)
class SharedQuotas:
    """A `QuotaStore` for the kernel."""

    store: Store

    def reserve(self, account: Account, amount: int, limit: int) -> tuple[bool, int]:
        with self.store.write() as tx:
            return quotas.charge(tx, astuple(account), amount, limit)

    def refund(self, account: Account, amount: int) -> None:
        with self.store.write() as tx:
            quotas.charge(tx, astuple(account), -amount, math.inf)


@dataclass(frozen=True, slots=True)
class Turn:
    episode: str
    text: str
    steps: list[dict[str, Any]]


class Memory(Protocol):
    """As `Project` has them, wherever the project lives."""

    def recall(self, query: str) -> Recalled: ...

    def record(self, episode: str, *, output: str, steps: Sequence[Any]) -> object: ...


class Chat:
    """Each turn recalls lessons, may call tools, and is recorded with its envelopes. The outcome is left unknown."""

    def __init__(
        self, run: Run, memory: Memory, approve: Callable[[str, str], bool], watch: Callable[[Envelope], None]
    ) -> None:
        if run.toolset is None:
            raise InputError("A chat needs tools.")
        run.kind = "chat"
        run.model("generator")  # say that there is no model before the user has typed anything
        self._run, self._memory, self._approve, self._watch = run, memory, approve, watch
        self._toolset: Toolset = run.toolset
        self._turns: list[tuple[Message, ...]] = []

    async def say(self, text: str) -> Turn:
        run = self._run
        recalled = self._memory.recall(text)
        while (
            sum(estimate_tokens(each.content + each.thoughts) for turn in self._turns for each in turn) > HISTORY_TOKENS
        ):
            del self._turns[0]
        earlier = tuple(message for turn in self._turns for message in turn)
        question = Message("user", f"{recalled.text}\n\n{run.redact(text)}".strip())
        request = Request(INSTRUCTIONS, (*earlier, question))
        acted = await act(run.client("generator"), self._toolset, self._dispatch, request, run.redact)
        self._turns.append(acted.messages[len(earlier) :])
        self._memory.record(recalled.id, output=acted.reply.text, steps=acted.steps)
        return Turn(recalled.id, acted.reply.text, acted.steps)

    async def _dispatch(self, call: ToolCall) -> Envelope:
        """The user is asked before the call starts, so that their thinking does not count against its deadline."""
        tool = self._toolset.tools.get(call.name)
        approved = bool(tool and tool.policy.dangerous and self._approve(tool.name, call.arguments))
        envelope = await self._toolset.adispatch(call.name, call.arguments, approved=approved)
        self._watch(envelope)
        return envelope
