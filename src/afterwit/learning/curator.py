"""The Curator: turns reflections into a few changes. Code settles what it can; the model is asked the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from pydantic import BaseModel

from afterwit.core import ids
from afterwit.core.cases import Case
from afterwit.core.lessons import DEFAULT_SECTION, Change, Lesson, Rejection, rule_key
from afterwit.core.text import clip, estimate_tokens
from afterwit.learning.conditions import label_of, parts_of
from afterwit.learning.edits import CorrectingEdit, Desk, Edit, RefusedError
from afterwit.learning.prompts import prompt
from afterwit.learning.reflector import Proposal, Reflection
from afterwit.learning.results import Result
from afterwit.learning.screening import Screen
from afterwit.models import Client, Message, Request, TooLargeError, UnusableReplyError
from afterwit.recall import Index
from afterwit.recall.index import best
from afterwit.redaction import Redactor

MOST_EDITS = 12
NOMINATE_FROM = 0.6
NOMINEES = 3
RULE_TOKENS = 1_500
REPLY_TOKENS = 1_200


class Edits(BaseModel):
    edits: list[Edit]


class CorrectingEdits(BaseModel):
    edits: list[CorrectingEdit]


@dataclass
class Curation:
    changes: list[Change] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why a reflector or the curator gave nothing usable."""


@dataclass(frozen=True, slots=True)
class Curator:
    client: Client
    screen: Screen
    redact: Redactor
    source: str
    seed: str
    """Makes the ids of new rules the same when a run is resumed."""
    rule_tokens: int = RULE_TOKENS

    async def __call__(
        self, reflections: Sequence[Reflection], playbook: Index, episode_of: Callable[[Result], str]
    ) -> Curation:
        curation = Curation()
        seen = [result.case for each in reflections for result in each.results]
        new, repeated = self._new_rules(reflections, seen, playbook, episode_of, curation)
        # A rule that the reflector has just proposed again cannot also be the culprit.
        blame = {r.id: each.diagnosis for each in reflections for r in each.blamed if r.key not in repeated}
        blamed = [rule for key in blame if (rule := playbook.get(key)) and not rule.protected]
        nominees, alike = _nominees(new, playbook)
        current = _within({rule.id: rule for rule in (*blamed, *nominees)}, min(self.rule_tokens, RULE_TOKENS))
        said = {episode_of(r) for each in reflections for r in each.results if r.comment and self.source == "trace"}
        desk = Desk(
            playbook.embedder,
            self.source,
            {f"r{number}": rule for number, rule in enumerate(current, 1)},
            {f"n{number}": rule for number, rule in enumerate(new, 1)},
            set(blame),
            {rule.id for rule in new if said.intersection(rule.episodes)},
        )
        if current or alike:
            for edit in (await self._ask(desk, blame, curation))[: 2 * MOST_EDITS]:
                self._make(edit, desk, seen, curation)
        curation.changes += [Change((rule,)) for rule in desk.untouched()]
        return _bounded(curation, playbook)

    def _new_rules(
        self,
        reflections: Sequence[Reflection],
        seen: Sequence[Case],
        playbook: Index,
        episode_of: Callable[[Result], str],
        curation: Curation,
    ) -> tuple[list[Lesson], set[str]]:
        """Every reflection's first rule comes before any second one, so the bound on edits is fair."""
        new: dict[str, Lesson] = {}
        repeated = set()
        columns = ([(each, proposal) for proposal in each.proposals] for each in reflections)
        for each, proposal in filter(None, (pair for row in zip_longest(*columns) for pair in row)):
            rule = self._rule(proposal, each.diagnosis, tuple(map(episode_of, each.results)))
            if playbook.row_with_key(rule.key) is not None:
                repeated.add(rule.key)
            elif fault := self._fault(f"add: {rule.content}", rule.content, seen):
                curation.rejected.append(Rejection(f"add: {rule.content}", fault))
            else:
                new.setdefault(rule.key, rule)
        return list(new.values())[: 2 * MOST_EDITS], repeated

    async def _ask(self, desk: Desk, blame: dict[str, str], curation: Curation) -> Sequence[Edit]:
        def line(name: str, rule: Lesson) -> str:
            why = f" (blamed for mistakes: {clip(blame[rule.id], 60)})" if rule.id in blame else ""
            return f"[{name}] {rule.content}{why}"

        blocks = [
            f"{title}:\n" + "\n".join(line(name, rule) for name, rule in rules.items())
            for title, rules in (("Current rules", desk.current), ("New rules", desk.new))
            if rules
        ]
        message = Message("user", "\n\n".join(blocks))
        system = "\n\n".join(map(prompt, ("curator", "superseding") if desk.corrections else ("curator",)))
        request = Request(system, (message,), role="curator", max_tokens=REPLY_TOKENS)
        try:
            if desk.corrections:
                return (await self.client.structured(request, CorrectingEdits)).edits
            return (await self.client.structured(request, Edits)).edits
        except (UnusableReplyError, TooLargeError) as error:
            curation.failures.append(str(error))
            return []

    def _make(self, edit: Edit, desk: Desk, seen: Sequence[Case], curation: Curation) -> None:
        text = self.redact((edit.text or "").strip())
        change: Change | None
        try:
            if edit.kind not in ("add", "update", "merge", "retire", "supersede"):
                raise RefusedError("there is no such edit")
            if edit.kind == "add" and desk.new.keys() & set(edit.ids):
                return  # new rules are added in any case, and each on its own
            if edit.kind == "retire":
                change = desk.retire(edit)
            elif edit.kind == "supersede":
                change = desk.supersede(edit)
            elif fault := self._fault(f"{edit.kind}: {text}", text, seen):
                raise RefusedError(fault)
            elif edit.kind != "add":
                change = desk.rewrite(edit, text)
            elif all(rule.key != rule_key(text) for rule in desk.untouched()):
                episodes = tuple(dict.fromkeys(key for rule in desk.new.values() for key in rule.episodes))
                change = Change((self._rule(Proposal(text), edit.reason, episodes),))
            else:
                return
            if change and (fault := self.screen.refused_before(change.describe())):
                raise RefusedError(fault)
        except RefusedError as refusal:
            curation.rejected.append(Rejection(self.redact(edit.describe()), str(refusal)))
        else:
            curation.changes += [change] if change else []

    def _fault(self, edit: str, text: str, seen: Sequence[Case]) -> str | None:
        return self.screen.fault(text, seen) or self.screen.refused_before(edit)

    def _rule(self, proposal: Proposal, reason: str, episodes: tuple[str, ...]) -> Lesson:
        text = self.redact(proposal.text)
        return Lesson(
            id=ids.lesson_id(self.seed, text, episodes),
            content=text,
            section=proposal.section or DEFAULT_SECTION,
            source=self.source,
            reason=self.redact(clip(reason, 150)),
            episodes=episodes,
            details={"label": proposal.label} if proposal.label else {},
        )


def _nominees(new: Sequence[Lesson], playbook: Index) -> tuple[list[Lesson], bool]:
    """Current rules that may say the same as a new one, and whether two new ones may. Never a verdict."""
    if not new or (len(new) == 1 and not len(playbook.rules)):
        return [], False
    vectors = playbook.embedder.embed([rule.content for rule in new])
    nominees, alike = [], False
    for position, (rule, vector) in enumerate(zip(new, vectors, strict=True)):
        meaning = playbook.match(rule.content, vector).meaning
        near = [playbook.lessons[row] for row in best(meaning, playbook.rules, 20) if meaning[row] >= NOMINATE_FROM]
        nominees += [other for other in near if _may_agree(rule, other)][:NOMINEES]
        alike |= any(
            vectors[earlier] @ vector >= NOMINATE_FROM and _may_agree(rule, new[earlier]) for earlier in range(position)
        )
    return nominees, alike


def _may_agree(one: Lesson, other: Lesson) -> bool:
    labels = [label_of(rule) for rule in (one, other)]
    return None in labels or labels[0] == labels[1]


def _within(rules: dict[str, Lesson], tokens: int) -> list[Lesson]:
    kept = []
    for rule in rules.values():
        if (size := estimate_tokens(rule.content)) <= tokens:
            tokens -= size
            kept.append(rule)
    return kept


def _bounded(curation: Curation, playbook: Index) -> Curation:
    """Drop what would repeat a live rule or an earlier edit, and what is over the bound for one step."""
    changes, said = [], set()
    for change in curation.changes:
        key = change.after[0].key
        if change.before or (key not in said and playbook.row_with_key(key) is None):
            changes.append(change)
        said.add(key)
    changes, clashing = _consistent(changes, playbook)
    over = [Rejection(change.describe(), f"a step makes at most {MOST_EDITS} edits") for change in changes[MOST_EDITS:]]
    return Curation(changes[:MOST_EDITS], curation.rejected + clashing + over, curation.failures)


def _consistent(changes: list[Change], playbook: Index) -> tuple[list[Change], list[Rejection]]:
    """One condition has one label. The rule that has it keeps it, unless this step changes or retires that rule."""
    if not any(label_of(change.after[0]) for change in changes):
        return changes, []
    leaving = {old.id for change in changes for old in change.before}
    staying = (playbook.lessons[row] for row in playbook.rules)
    answers = dict(parts for rule in staying if rule.id not in leaving and (parts := parts_of(rule)))
    kept, refused = [], []
    for change in sorted(changes, key=lambda change: not change.before):  # a refused edit leaves its rules standing
        parts = parts_of(change.after[0]) if change.kind != "retire" and label_of(change.after[0]) else None
        if parts and answers.setdefault(*parts) != parts[1]:
            refused.append(Rejection(change.describe(), "another rule has this condition, with another answer"))
            answers = dict(filter(None, map(parts_of, change.before))) | answers
        else:
            kept.append(change)
    return [change for change in changes if change in kept], refused
