"""The Reflector for traces, which have no right answer: it learns from the outcome alone, good or bad."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from afterwit.core.credit import SUCCESS_FROM
from afterwit.core.lessons import SECTIONS, Lesson, Rejection
from afterwit.core.text import clip
from afterwit.learning import reflector
from afterwit.learning.prompts import prompt
from afterwit.learning.reflector import Advice, Reflection
from afterwit.learning.results import Result
from afterwit.models import Client, Message, Request
from afterwit.recall import Index

TRACE_TOKENS = 6_000
PLACEHOLDER = "what to do"
"""From the prompt's form of a reply, which a very small model may copy."""


class PlacedAdvice(Advice):
    section: str = Field(default="", json_schema_extra={"enum": list(SECTIONS)})


class TraceInsight(BaseModel):
    diagnosis: str = ""
    rules: list[PlacedAdvice] = Field(json_schema_extra={"maxItems": reflector.MOST_RULES})
    wrong_rules: list[str] = Field(default_factory=list, json_schema_extra={"maxItems": reflector.MOST_RULES})


@dataclass(frozen=True, slots=True)
class TraceReflector:
    client: Client
    rule_tokens: int

    async def __call__(self, group: Sequence[Result], playbook: Index, rejected: Sequence[Rejection]) -> Reflection:
        rules = reflector.rules_to_show(group, playbook, min(self.rule_tokens, reflector.RULE_TOKENS))
        traces = "\n\n".join(_described(result, TRACE_TOKENS // len(group)) for result in group)
        request = Request(
            prompt("trace_reflector", most=reflector.MOST_RULES, sections=", ".join(SECTIONS)),
            (Message("user", reflector.briefing(rules, rejected, traces)),),
            role="reflector",
            max_tokens=reflector.REPLY_TOKENS,
        )
        insight = await self.client.structured(request, TraceInsight)
        proposals = tuple(
            replace(reflector.proposal(advice, ()), section=advice.section if advice.section in SECTIONS else None)
            for advice in insight.rules[: reflector.MOST_RULES]
            if advice.then.strip(" .").lower() != PLACEHOLDER
        )
        shown = {rule.id for result in group for rule in suspects(result)}
        blamed = (rules[name] for name in dict.fromkeys(insight.wrong_rules) if name in rules)
        return Reflection(group, insight.diagnosis.strip(), proposals, tuple(r for r in blamed if r.id in shown))


def suspects(result: Result) -> tuple[Lesson, ...]:
    """A rule can only have misled an agent that was shown it, on a task that then failed."""
    return result.context.lessons if _failed(result) else ()


def _failed(result: Result) -> bool:
    return result.score is not None and result.score < SUCCESS_FROM


def _described(result: Result, tokens: int) -> str:
    steps = result.answer.steps if result.answer else ()
    each = max(30, tokens // max(1, len(steps)))
    lines = [clip(step if isinstance(step, str) else json.dumps(step, ensure_ascii=False), each) for step in steps]
    parts = {
        "Task": clip(result.case.input, tokens // 6),
        "Steps": clip("".join(f"\n  {line}" for line in lines), tokens // 2),
        "Output": clip(result.output, tokens // 6),
        "Outcome": "unknown" if result.score is None else "failure" if _failed(result) else "success",
        "Comment": clip(result.comment, tokens // 6),
    }
    return "\n".join(f"{name}: {text}" for name, text in parts.items() if text)
