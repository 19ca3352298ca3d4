"""A model's opinion of an answer, asked for only when it differs from the reference."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import BaseModel

from afterwit.core.cases import Case
from afterwit.core.task import Task
from afterwit.core.text import clip, estimate_tokens
from afterwit.learning.metrics import exact
from afterwit.learning.prompts import prompt
from afterwit.learning.results import Score
from afterwit.models import Client, Message, Request, TooLargeError, TransientError, UnusableReplyError

JUDGE_TOKENS = 2_000
REPLY_TOKENS = 300
MOST_TOGETHER = 8
TOGETHER_TOKENS = 3_000

Answered = tuple[str, str, str]
"""An input, its reference, and the answer that it got."""


class Judgement(BaseModel):
    reason: str = ""
    right: bool


class Numbered(BaseModel):
    number: int
    reason: str = ""
    right: bool


class Judgements(BaseModel):
    judgements: list[Numbered]


@dataclass(frozen=True, slots=True)
class Judge:
    """An answer keeps its first verdict, so two playbooks that answer alike score alike."""

    client: Client
    task: Task
    _verdicts: dict[Answered, Score] = field(default_factory=dict)

    async def __call__(self, case: Case, output: str) -> Score:
        if (answered := self._doubtful(case, output)) is None:
            return Score(1.0)
        if answered not in self._verdicts:
            judgement = await self.client.structured(self._request("judge", _shown(answered), 1), Judgement)
            self._verdicts[answered] = Score(float(judgement.right), judgement.reason)
        return self._verdicts[answered]

    def groups(self, answers: Iterable[tuple[Case, str]]) -> Iterator[list[Answered]]:
        """Those that one call can judge. They follow from the order alone, so a resumed run asks the same again."""
        doubtful = dict.fromkeys(filter(None, (self._doubtful(*answer) for answer in answers)))
        group: list[Answered] = []
        tokens = 0
        for answered in (item for item in doubtful if item not in self._verdicts):
            size = estimate_tokens("".join(answered))
            if group and (len(group) == MOST_TOGETHER or tokens + size > TOGETHER_TOKENS):
                yield group
                group, tokens = [], 0
            group.append(answered)
            tokens += size
        yield from [group] if group else []

    async def together(self, group: list[Answered]) -> None:
        """Unless the reply numbers each answer exactly once, they are left to be judged singly."""
        if len(group) == 1:
            return
        items = [{"number": number, **_shown(answered)} for number, answered in enumerate(group, 1)]
        with suppress(UnusableReplyError, TooLargeError, TransientError):
            reply = await self.client.structured(self._request("judge_many", {"items": items}, len(items)), Judgements)
            if sorted(item.number for item in reply.judgements) == list(range(1, len(group) + 1)):
                for item in reply.judgements:
                    self._verdicts[group[item.number - 1]] = Score(float(item.right), item.reason)

    def _doubtful(self, case: Case, output: str) -> Answered | None:
        expected = case.expected or ""
        return None if exact(output, expected, self.task).value else (case.input, expected, output)

    def _request(self, wording: str, shown: Mapping[str, object], answers: int) -> Request:
        task = {"task": clip(self.task.instructions, JUDGE_TOKENS)} if self.task.instructions else {}
        message = Message("user", json.dumps({**task, **shown}, ensure_ascii=False, indent=0))
        return Request(prompt(wording), (message,), role="judge", max_tokens=REPLY_TOKENS * answers)


def _shown(answered: Answered) -> dict[str, str]:
    named = zip(("input", "reference", "answer"), answered, strict=True)
    return {name: clip(text, JUDGE_TOKENS) for name, text in named if text}
