"""Turning a curator's edits into changes. The model proposes; this code decides."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, Field

from afterwit.core.lessons import Change, Lesson, rule_key
from afterwit.embeddings import Embedder
from afterwit.learning.conditions import label_of
from afterwit.learning.likeness import loses

SAME_TOPIC_FROM = 0.35


class Edit(BaseModel):
    """Loose on purpose: one wrong edit must cost that edit, and not the whole reply."""

    op: str = Field(default="", json_schema_extra={"enum": ["merge", "update", "retire", "add"]})
    ids: list[str] = Field(default_factory=list)
    text: str | None = Field(default="", json_schema_extra={"type": "string", "anyOf": None})
    reason: str = ""

    @property
    def kind(self) -> str:
        kind = self.op.strip().lower()
        return "retire" if kind in ("remove", "delete") else kind

    def describe(self) -> str:
        return f"{self.kind}: {self.text or ', '.join(map(repr, self.ids))}"


class CorrectingEdit(Edit):
    op: str = Field(default="", json_schema_extra={"enum": ["merge", "update", "retire", "add", "supersede"]})


class RefusedError(Exception):
    """Its message says why an edit was not made."""


@dataclass
class Desk:
    """The rules before the curator, by their short names. Each can be edited once."""

    embedder: Embedder
    source: str
    current: dict[str, Lesson]
    new: dict[str, Lesson]
    blamed: set[str]
    corrections: set[str] = field(default_factory=set)
    """The ids of new rules that were drawn from what a person said."""
    used: set[str] = field(default_factory=set)

    def untouched(self) -> list[Lesson]:
        return [lesson for name, lesson in self.new.items() if name not in self.used]

    def retire(self, edit: Edit) -> Change:
        rules = self._named(edit)
        if any(rule.id not in self.blamed for rule in rules):
            raise RefusedError("no failure was blamed on it")
        self.used.update(edit.ids)
        return Change(tuple(self._retired(rule, edit.reason or "It caused mistakes.") for rule in rules), rules)

    def supersede(self, edit: Edit) -> Change:
        rules = sorted(self._named(edit), key=lambda rule: rule in self.current.values())
        if len(rules) != 2 or rules[0].id not in self.corrections or rules[1] not in self.current.values():
            raise RefusedError("it needs one new rule from a person's words, and one current rule")
        new, old = rules
        if not loses(old.content, new.content):
            raise RefusedError("the rules agree")
        self.used.update(edit.ids)
        return Change((new, self._retired(old, f"Superseded by {new.id}.")), (old,))

    def rewrite(self, edit: Edit, text: str) -> Change | None:
        """An update or a merge: the first rule takes the text and the others retire. None if nothing changes."""
        rules = sorted(self._named(edit), key=lambda rule: rule in self.new.values())
        sound = [rule for rule in rules if rule.id not in self.blamed]
        stored = tuple(rule for rule in rules if rule not in self.new.values())
        if len(set(map(label_of, stored)) - {None}) > 1:
            raise RefusedError("the rules give different answers")
        self._check_keeps(sound, text)
        self.used.update(edit.ids)
        first = rules[0]
        if stored == (first,) and rule_key(text) == first.key:
            return None
        details = {name: value for name, value in first.details.items() if name != "label"}
        labels = [label for label in map(label_of, (*sound, *rules)) if label and label in text]
        revised = replace(
            first,
            content=text,
            source=self.source,
            reason=edit.reason or first.reason,
            episodes=tuple(dict.fromkeys(key for rule in rules for key in rule.episodes)),
            details=details | {"label": labels[0]} if labels else details,
        )
        return Change((revised, *(self._retired(rule, f"Merged into {first.id}.") for rule in stored[1:])), stored)

    def _named(self, edit: Edit) -> tuple[Lesson, ...]:
        known = self.current | self.new
        if not any(edit.ids):
            raise RefusedError("it names no rule")
        for name in edit.ids:
            if name not in known:
                raise RefusedError(f"there is no rule {name!r}")
            if name in self.used:
                raise RefusedError(f"{name} was already edited in this step")
            if known[name].protected:
                raise RefusedError(f"{known[name].id} is {'pinned' if known[name].pinned else 'a guard'}")
        return tuple(known[name] for name in dict.fromkeys(edit.ids))

    def _check_keeps(self, rules: Sequence[Lesson], text: str) -> None:
        """Only a rule that was blamed for a failure may be made to say something else."""
        labels = set(filter(None, map(label_of, rules)))
        if len(labels) > 1 or any(label not in text for label in labels):
            raise RefusedError("the rules give different answers")
        for rule in rules:
            if lost := loses(rule.content, text):
                raise RefusedError(f"it is not the same as '{rule.content[:80]}': {lost}")
            old, new = self.embedder.embed([rule.content, text])
            if old @ new < SAME_TOPIC_FROM:
                raise RefusedError(f"it is about something else than '{rule.content[:80]}'")

    def _retired(self, rule: Lesson, reason: str) -> Lesson:
        return replace(rule, status="retired", source=self.source, reason=reason)
