"""Lessons, changes to them, and the versions of a playbook."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from afterwit.core import ids, triggers
from afterwit.core.errors import InputError
from afterwit.core.text import MAX_NAME_LENGTH, digest, fold
from afterwit.core.triggers import Triggers

Kind = Literal["rule", "example"]
Status = Literal["live", "pending", "retired"]

SECTIONS = ("strategies_and_hard_rules", "useful_code_snippets", "troubleshooting_and_pitfalls", "apis_to_use")
"""Where learned rules go. A user may name any other."""
DEFAULT_SECTION = SECTIONS[0]
EXAMPLES_SECTION = "examples"
MAX_RULE_LENGTH = 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    """One revision of a rule, or of a worked example: an input (`content`) with its `answer`."""

    content: str
    id: str = field(default_factory=ids.lesson_id)
    answer: str | None = None
    section: str = DEFAULT_SECTION
    domain: str | None = None
    status: Status = "live"
    pinned: bool = False
    source: str = "user"
    """What wrote this revision: user, train, online, trace, import, bootstrap."""
    reason: str = ""
    """Why this revision was made."""
    episodes: tuple[str, ...] = ()
    """The episodes that this revision was learned from."""
    details: Mapping[str, Any] = field(default_factory=dict)
    created_at: str = field(default_factory=ids.now)
    updated_at: str = ""
    version: int = 0
    """The playbook version that brought this revision; 0 until it is stored."""

    @property
    def kind(self) -> Kind:
        return "rule" if self.answer is None else "example"

    @property
    def key(self) -> str:
        """Equal for exact duplicates. An input has one example, whatever its answer."""
        return rule_key(self.content) if self.answer is None else digest(fold(self.content))

    @property
    def triggers(self) -> Triggers:
        return triggers.of(self.details)

    @property
    def guard(self) -> bool:
        """Whether it denies the calls that its triggers match."""
        return self.status == "live" and triggers.is_guard(self.details)

    @property
    def protected(self) -> bool:
        """Whether only a person may change it."""
        return self.pinned or self.guard

    def says(self) -> tuple[object, ...]:
        """What a reader would notice if it changed."""
        return self.content, self.answer, self.section, self.domain, self.status, self.pinned, self.details

    def checked(self) -> Self:
        """Refuse a lesson that could not be stored or served."""
        if not self.content.strip() or (self.answer is not None and not self.answer.strip()):
            raise InputError("A lesson needs some text.")
        if self.answer is None and len(self.content) > MAX_RULE_LENGTH:
            raise InputError(f"A rule may have {MAX_RULE_LENGTH:,} characters, not {len(self.content):,}.")
        if not self.section.strip() or max(len(self.section), len(self.domain or "")) > MAX_NAME_LENGTH:
            raise InputError(f"A section or domain needs a name of 1 to {MAX_NAME_LENGTH} characters.")
        return self


def rule_key(content: str) -> str:
    """Spacing, a capital at the start and a full stop do not matter. Other case does: `-v` is not `-V`."""
    text = " ".join(content.split()).removesuffix(".")
    return digest("rule", text[:1].lower() + text[1:])


@dataclass(frozen=True, slots=True)
class Change:
    """Revisions that go live together or not at all, with the revisions that they replace."""

    after: tuple[Lesson, ...]
    before: tuple[Lesson, ...] = ()

    @classmethod
    def revise(cls, lesson: Lesson, *, source: str, reason: str = "", **fields: Any) -> Self:
        fields.setdefault("episodes", ())
        return cls((replace(lesson, source=source, reason=reason, **fields),), (lesson,))

    @property
    def kind(self) -> Literal["add", "update", "merge", "retire"]:
        live = [lesson.status != "retired" for lesson in self.after]
        if not any(live):
            return "retire"
        if not all(live):
            return "merge" if self.after[0].id in (lesson.id for lesson in self.before) else "update"
        return "update" if any(lesson.status != "retired" for lesson in self.before) else "add"

    def describe(self) -> str:
        shown = next((lesson for lesson in self.after if lesson.status != "retired"), self.after[0])
        return f"{self.kind}: {shown.content}"


@dataclass(frozen=True, slots=True)
class Rejection:
    """An edit that was not made, and why."""

    edit: str
    reason: str


@dataclass(frozen=True, slots=True)
class Version:
    """A numbered state of the playbook. Version 0 is the empty one."""

    number: int
    parent: int
    note: str
    proven: bool
    """Whether the run that made it showed a gain too large for chance."""
    evidence: Mapping[str, Any]
    revisions: int
    created_at: str
    live: bool
