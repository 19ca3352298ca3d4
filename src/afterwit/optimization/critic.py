"""Scoring an answer to a live input, for which nobody may have written the right one."""

from collections.abc import Mapping
from dataclasses import dataclass

from afterwit.core.cases import Case
from afterwit.core.text import clip
from afterwit.learning.judge import JUDGE_TOKENS, Judgement
from afterwit.learning.results import Score
from afterwit.models import Client, Request
from afterwit.optimization.evidence import message
from afterwit.optimization.wording import instructions


@dataclass(frozen=True, slots=True)
class Critic:
    """A model's opinion. It is never told which prompt wrote the answer."""

    client: Client
    task: str
    objective: str
    history: Mapping[str, str]
    """For a case's id: what was answered at the time, and what the user thought of it."""

    async def __call__(self, case: Case, output: str) -> Score:
        if not output.strip():
            return Score(0.0, "There is no answer.")
        texts = {
            "task": self.task,
            "objective": self.objective,
            "input": case.input,
            "right_answer": case.expected or "",
            "earlier": self.history.get(case.id, ""),
            "answer": output,
        }
        shown = message(**{name: clip(text, JUDGE_TOKENS) for name, text in texts.items()})
        request = Request(instructions("critic"), shown, role="judge", max_tokens=300)
        judgement = await self.client.structured(request, Judgement)
        return Score(float(judgement.right), judgement.reason)
