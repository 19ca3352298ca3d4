"""The learning loop: generate, judge, reflect, curate, test, publish."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from afterwit.core.cases import Case
from afterwit.core.lessons import Change, Rejection
from afterwit.learning.curator import Curation, Curator
from afterwit.learning.examples import as_examples
from afterwit.learning.grouping import group
from afterwit.learning.guard import Admission, Guard
from afterwit.learning.reflector import Reflection
from afterwit.learning.results import Result
from afterwit.learning.scoring import Scorer, each, require_any
from afterwit.models import TooLargeError, UnusableReplyError
from afterwit.recall import Index

STEP_ROWS = 40
MOST_GROUPS = 8

Reflect = Callable[[Sequence[Result], Index, Sequence[Rejection]], Awaitable[Reflection]]


class Journal(Protocol):
    """Where the loop's work is kept. Repeating a call changes nothing."""

    def episode(self, result: Result) -> str: ...

    def record(self, results: Sequence[Result], reflections: Sequence[Reflection]) -> None: ...

    def publish(self, epoch: int, admission: Admission) -> None: ...


@dataclass
class Learned:
    """What has come of a run so far. It stays true if the run is stopped."""

    playbook: Index
    changes: list[Change] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    curve: list[float] = field(default_factory=list)
    """The mean score of each step's rows, which were answered before anything was learned from them."""
    errors: int = 0
    epochs: int = 0


@dataclass(frozen=True, slots=True)
class Teacher:
    reflect: Reflect
    curate: Curator
    labelled: bool

    async def __call__(
        self, failures: Sequence[Result], playbook: Index, episode_of: Callable[[Result], str]
    ) -> tuple[list[Reflection], Curation]:
        """Reflect on each small group of like failures, then curate all that they propose."""
        unusable: list[str] = []

        async def reflect(alike: Sequence[Result]) -> Reflection | None:
            try:
                return await self.reflect(alike, playbook, self.curate.screen.rejected)
            except (UnusableReplyError, TooLargeError) as error:
                unusable.append(str(error))
                return None

        groups = group(failures, playbook.embedder, labelled=self.labelled)[:MOST_GROUPS]
        reflections = [made for made in await each(groups, reflect, MOST_GROUPS) if made]
        curation = await self.curate(reflections, playbook, episode_of)
        curation.failures += unusable
        return reflections, curation


@dataclass(frozen=True, slots=True)
class Loop:
    scorer: Scorer
    teacher: Teacher | None
    """None to learn no rules."""
    guard: Guard
    journal: Journal

    async def run(self, learned: Learned, rows: Sequence[Case], examples: Sequence[Case], epochs: int) -> None:
        """Rules are learned from `rows`. An epoch that finds nothing to change is the last."""
        for epoch in range(1, epochs + 1):
            live = learned.playbook
            worked = as_examples(examples, live, "train") if epoch == 1 else []
            rules = await self._rules(learned, live.apply(worked), rows, epoch)
            admission = await self.guard.admit(live, worked, rules)
            self.journal.publish(epoch, admission)
            learned.playbook = live.apply(admission.changes)
            learned.changes += admission.changes
            learned.rejected += admission.refused
            learned.epochs = epoch
            if self.teacher is None or not rules:
                return
            self.teacher.curate.screen.remember(admission.harmful)

    async def _rules(self, learned: Learned, draft: Index, rows: Sequence[Case], epoch: int) -> list[Change]:
        changes: list[Change] = []
        if self.teacher is None:
            return changes
        for start in range(0, len(rows), STEP_ROWS):
            step = rows[start : start + STEP_ROWS]
            results = await self.scorer.run(draft, step, f"Learning, epoch {epoch}", start, len(rows))
            if not start:
                require_any(results)
            failures = [result for result in results if result.failed]
            reflections, curation = await self.teacher(failures, draft, self.journal.episode)
            self.journal.record(results, reflections)
            draft = draft.apply(curation.changes)
            changes += curation.changes
            learned.rejected += curation.rejected
            learned.failures += curation.failures
            scores = [result.score for result in results if result.score is not None]
            learned.curve += [sum(scores) / len(scores)] if scores else []
            learned.errors += len(results) - len(scores)
        return changes
