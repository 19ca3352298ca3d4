"""The team file: rules as YAML that people review in git. It holds no counts or times, so its diffs are all real."""

import re
from collections.abc import Sequence
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from afterwit.core import anchors, ids, triggers
from afterwit.core.errors import InputError
from afterwit.core.lessons import DEFAULT_SECTION, Lesson, rule_key
from afterwit.core.text import digest
from afterwit.exchange.entries import Entry, checked, fitted_id

DETAILS = ("triggers", "guard", "files")
"""Those that the file speaks for."""
MOST_LENGTH = 8 * 10**6
_HEAD = """\
# This team's lessons. Edit, add or delete them here, then run `afterwit import` on this file.
# A new lesson needs only `rule`. A guard denies nothing until it is approved in `afterwit review`.
afterwit: 1
lessons:"""


class _Rule(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str | None = None
    rule: str
    section: str = DEFAULT_SECTION
    domain: str | None = None
    pinned: bool = False
    triggers: dict[str, list[str] | str] = Field(default_factory=dict)
    guard: bool = False
    files: list[str] = Field(default_factory=list)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    afterwit: Literal[1]
    lessons: list[_Rule] | None


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Lines stay lines, and what cannot be seen is escaped, so that a diff shows all that a rule says."""
        style = '"' if not data.replace("\n", "").isprintable() else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def recognises(text: str) -> bool:
    return re.search(r"^afterwit: \d", text, re.MULTILINE) is not None and not text.lstrip().startswith("## ")


def write(rules: Sequence[Lesson]) -> str:
    """In the order of their ids, which is the same on every machine and spreads additions, so that merges are clean."""
    fields = (_written(rule).model_dump(exclude_defaults=True) for rule in sorted(rules, key=lambda rule: rule.id))
    items = (yaml.dump([each], Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6) for each in fields)
    return _HEAD + "\n" + "".join(f"\n{item}" for item in items)


def read(text: str, source: str) -> list[Lesson]:
    if len(text) > MOST_LENGTH:
        raise InputError(f"{source} has more than {MOST_LENGTH:,} characters, the most for a team file.")
    try:
        written = _File.model_validate(yaml.safe_load(text)).lessons or []
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{source} is wrong, so nothing changed: {_problem(error)}") from None
    found: dict[str, Lesson] = {}
    for number, rule in enumerate(written, 1):
        lesson = _lesson(rule, f"Lesson {number} of {source}")
        if found.setdefault(lesson.id, lesson) is not lesson:
            raise InputError(f"Lesson {number} of {source} repeats the id or the rule of another. Delete one.")
    return list(found.values())


def marks(rules: Sequence[Lesson]) -> dict[str, tuple[str, str]]:
    """For each id, hashes of its text and of its whole entry: enough to tell later what the file has changed."""
    return {rule.id: (rule.key, digest(_written(rule).model_dump())) for rule in rules}


def _written(rule: Lesson) -> _Rule:
    return _Rule(
        id=rule.id,
        rule=rule.content,
        section=rule.section,
        domain=rule.domain,
        pinned=rule.pinned,
        triggers={**rule.triggers},
        guard=rule.details.get("guard") in (triggers.APPROVED, triggers.PROPOSED) and triggers.can_guard(rule.triggers),
        files=anchors.of(rule.details),
    )


def _lesson(rule: _Rule, where: str) -> Lesson:
    try:
        conditions = triggers.checked(rule.triggers)
    except InputError as error:
        raise InputError(f"{where} is wrong. {error}") from None
    if rule.guard and not triggers.can_guard(conditions):
        raise InputError(f"{where} is a guard, so it needs a trigger on paths or commands.")
    details = {"triggers": conditions, "guard": rule.guard and triggers.PROPOSED, "files": rule.files}
    lesson = Lesson(
        id=fitted_id(rule.id) if rule.id else ids.lesson_id("team", rule_key(rule.rule)),
        content=rule.rule.strip(),
        section=rule.section,
        domain=rule.domain,
        pinned=rule.pinned,
        source="import",
        details={name: value for name, value in details.items() if value},
    )
    return checked(Entry(lesson), where).lesson


def _problem(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        return f"{place.replace('lessons ', 'lesson ')}: {first['msg']}."
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"line {error.problem_mark.line + 1}: {error.problem}."
    return "it is not YAML."
