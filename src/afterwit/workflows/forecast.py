"""What a run is likely to use, worked out before it calls anything."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.task import Task
from afterwit.core.text import estimate_tokens
from afterwit.learning import curator, reflector
from afterwit.learning.grouping import GROUP_SIZE
from afterwit.learning.loop import STEP_ROWS
from afterwit.models import Limits, Tokens, charge
from afterwit.workflows.runs import Run

FRAME_TOKENS = 250
WORKING_TOKENS = 150
TOOL_TURNS = 3
MARGIN = 2


@dataclass(frozen=True, slots=True)
class Forecast:
    """It supposes that half the rows fail. It cannot know how long a model will think."""

    calls: int
    tokens: int
    cost: float
    paid: bool
    price_known: bool
    """If not, `cost` is at the price that the limit assumes."""
    limits: Limits

    @property
    def over(self) -> tuple[str, ...]:
        """The limits that the run is likely to reach."""
        return tuple(name for name, most in asdict(self.limits).items() if getattr(self, name) > most)

    @property
    def needed(self) -> Limits:
        """The limits, with those that are too low raised to twice the forecast."""
        raised = {name: math.ceil(MARGIN * getattr(self, name)) for name in self.over}
        return Limits(**asdict(self.limits) | raised)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"over": list(self.over)}


Approve = Callable[[Forecast], bool]
"""Sees the forecast before the first call. True raises the limits to `needed`; an exception cancels the run."""


@dataclass(frozen=True, slots=True)
class Workload:
    """How many times rows are answered, and how many of those may be reflected on."""

    answers: float
    judged: float = 0
    studied: float = 0


def consult(run: Run, task: Task, cases: Sequence[Case], work: Workload) -> None:
    if run.approve is None:
        return
    row = sum(estimate_tokens(case.input) for case in cases) // len(cases)
    answer = sum(estimate_tokens(case.expected or "") for case in cases) // len(cases) or WORKING_TOKENS
    reply = answer + (WORKING_TOKENS if task.metric in ("numeric", "judge") else 0)
    playbook, allowance = run.playbook()[1], run.allowance
    rules = min(allowance.rule_tokens, int(playbook.traits["tokens"][playbook.rules].sum() + 2 * work.studied))
    examples = min(allowance.example_tokens, allowance.examples * (row + answer))
    fixed = estimate_tokens(task.instructions + ", ".join(task.labels + task.fields)) + 30
    fixed += estimate_tokens(json.dumps(run.toolset.schemas())) + WORKING_TOKENS if run.toolset else 0
    cases_shown = min(reflector.CASE_TOKENS, GROUP_SIZE * (row + answer + reply))
    roles = {
        "generator": (work.answers * (TOOL_TURNS if run.toolset else 1), fixed + rules + examples + row, reply),
        "judge": (work.judged if task.metric == "judge" else 0, FRAME_TOKENS + row + answer + reply, 50),
        "reflector": (
            work.studied / GROUP_SIZE,
            FRAME_TOKENS + cases_shown + min(rules, reflector.RULE_TOKENS),
            200,
        ),
        "curator": (work.studied / STEP_ROWS, 2 * FRAME_TOKENS + min(rules, curator.RULE_TOKENS), 200),
    }
    parts = [
        (run.model(role), math.ceil(calls), Tokens(input=sent, output=received))
        for role, (calls, sent, received) in roles.items()
        if calls
    ]
    forecast = Forecast(
        calls=sum(calls for _, calls, _ in parts),
        tokens=sum(calls * tokens.total for _, calls, tokens in parts),
        cost=sum(calls * charge(model, tokens) for model, calls, tokens in parts),
        paid=any(model.paid for model, _, _ in parts),
        price_known=all(not model.paid or model.price(tokens) is not None for model, _, tokens in parts),
        limits=run.meter.limits,
    )
    if run.approve(forecast):
        run.meter.limits = forecast.needed
