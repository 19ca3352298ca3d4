"""The Reflector: reads a few like failures, proposes rules, and names the rules that misled."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, create_model

from afterwit.core.lessons import Lesson, Rejection
from afterwit.core.task import Task
from afterwit.core.text import clip
from afterwit.learning import answers
from afterwit.learning.conditions import label_of
from afterwit.learning.prompts import prompt
from afterwit.learning.results import Result
from afterwit.models import Client, Message, Request
from afterwit.recall import Index
from afterwit.recall.context import fitting

MOST_RULES = 3
CASE_TOKENS = 3_200
RULE_TOKENS = 800
REJECTIONS_SHOWN = 6
REPLY_TOKENS = 700


class Advice(BaseModel):
    when: str = ""
    then: str


class Insight(BaseModel):
    diagnosis: str = ""
    rules: list[Advice]
    wrong_rules: list[str] = Field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Proposal:
    text: str
    label: str | None = None
    """The answer that the rule gives, in a task with labels."""
    section: str | None = None


@dataclass(frozen=True, slots=True)
class Reflection:
    results: Sequence[Result]
    diagnosis: str
    proposals: tuple[Proposal, ...]
    blamed: tuple[Lesson, ...]


@dataclass(frozen=True, slots=True)
class Reflector:
    client: Client
    task: Task
    rule_tokens: int = RULE_TOKENS

    async def __call__(self, group: Sequence[Result], playbook: Index, rejected: Sequence[Rejection]) -> Reflection:
        rules = rules_to_show(group, playbook, min(self.rule_tokens, RULE_TOKENS))
        wanted = tuple(sorted({result.case.expected or "" for result in group})) if self.task.labels else ()
        most = min(MOST_RULES, len(wanted) or MOST_RULES)
        system = prompt(
            "reflector",
            most=most,
            task=f"\nThe model's task: {clip(self.task.instructions, 500)}\n" if self.task.instructions else "",
            diagnosis="what the inputs have in common" if wanted else "why the answers were wrong",
            then="the right answer" if wanted else "what to do",
        )
        cases = _one_label(group) if len(wanted) == 1 else _cases(group)
        message = Message("user", briefing(rules, rejected, cases))
        request = Request(system, (message,), role="reflector", max_tokens=REPLY_TOKENS)
        insight = await self.client.structured(request, _shape(wanted, most, len(rules)))
        blamed = [rules[name] for name in dict.fromkeys(insight.wrong_rules) if name in rules]
        return Reflection(
            group,
            insight.diagnosis.strip(),
            tuple(proposal(advice, self.task.labels) for advice in insight.rules[:most]),
            tuple(rule for rule in blamed if _could_have_misled(rule, group)),
        )


def proposal(advice: Advice, labels: Sequence[str]) -> Proposal:
    when = re.sub(r"^(if|when)\s+", "", advice.when.strip().rstrip(".,"), flags=re.IGNORECASE)
    label = answers.label(advice.then, labels) if labels else None
    then = f"answer {label}" if label and len(advice.then) <= len(label) + 8 else advice.then.strip()
    if not then or when.lower() in ("", "always"):
        return Proposal(then[:1].upper() + then[1:] if label else then, label)
    return Proposal(f"If {_mid_sentence(when)}, {_mid_sentence(then).removesuffix('.')}.", label)


def rules_to_show(group: Sequence[Result], playbook: Index, tokens: int) -> dict[str, Lesson]:
    """The rules nearest to any of the cases, under short names that a model cannot misspell."""
    if not len(playbook.rules):
        return {}
    relevance = np.max([playbook.match(result.case.input).relevance for result in group], axis=0)
    rows = sorted(fitting(playbook, relevance, playbook.rules, tokens))
    return {f"r{number}": playbook.lessons[row] for number, row in enumerate(rows, 1)}


def briefing(rules: dict[str, Lesson], rejected: Sequence[Rejection], cases: str) -> str:
    blocks = {
        "Current rules": [f"[{name}] {rule.content}" for name, rule in rules.items()],
        "Refused edits, not to be proposed again": [
            f"- {clip(item.edit, 80)} ({item.reason})" for item in rejected[-REJECTIONS_SHOWN:]
        ],
    }
    return "\n\n".join([*(f"{title}:\n" + "\n".join(lines) for title, lines in blocks.items() if lines), cases])


def _cases(group: Sequence[Result]) -> str:
    described = []
    for result in group:
        steps = result.answer.steps if result.answer else ()
        parts = {
            "Input": result.case.input,
            "Working": result.answer.trace if result.answer else "",
            "Steps": json.dumps(steps, ensure_ascii=False) if steps else "",
            "Answered": result.output,
            "Right answer": result.case.expected,
            "Score": f"{result.score:.2g}" if result.score or result.case.expected is None else "",
            "Feedback": result.comment,
        }
        said = {name: text for name, text in parts.items() if text}
        share = CASE_TOKENS // len(group) // max(2, sum(len(text) > 200 for text in said.values()))
        described.append("\n".join(f"{name}: {clip(text, share)}" for name, text in said.items()))
    return "\n\n".join(described)


def _one_label(group: Sequence[Result]) -> str:
    """Shown apart from the wrong answers, the inputs' common ground is plain even to a modest model."""
    if any(result.comment for result in group):
        return _cases(group)
    mistaken = dict.fromkeys(clip(result.output, 20) for result in group)
    inputs = "\n".join(f"Input: {clip(result.case.input, CASE_TOKENS // len(group))}" for result in group)
    return f"Answered: {', '.join(mistaken)}\nRight answer: {group[0].case.expected}\n\n{inputs}"


def _could_have_misled(rule: Lesson, group: Sequence[Result]) -> bool:
    """A rule that gives one label cannot be to blame for another."""
    label = label_of(rule)
    return label is None or any(result.output == label for result in group)


def _mid_sentence(text: str) -> str:
    first = text.split()[0]
    return text[0].lower() + text[1:] if first.istitle() and first.isalpha() else text


@lru_cache(maxsize=256)
def _shape(labels: tuple[str, ...], most: int, rules_shown: int) -> type[Insight]:
    """Hints for an endpoint that enforces schemas: few rules, the group's right answers, ids that exist."""
    advice: Any = Advice
    if labels:
        advice = create_model("Advice", __base__=Advice, then=(str, Field(json_schema_extra={"enum": list(labels)})))
    blame: dict[str, Any] = {"maxItems": min(rules_shown, MOST_RULES)}
    if rules_shown:
        blame["items"] = {"type": "string", "enum": [f"r{number}" for number in range(1, rules_shown + 1)]}
    return create_model(
        "Insight",
        __base__=Insight,
        rules=(list[advice], Field(json_schema_extra={"maxItems": most})),
        wrong_rules=(list[str], Field(default_factory=list, json_schema_extra=blame)),
    )
