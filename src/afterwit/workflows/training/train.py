"""Training: from a table to a playbook, with the evidence for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any, Literal

from afterwit.core.cases import Case
from afterwit.core.errors import InputError, RunError
from afterwit.core.lessons import Change, Rejection
from afterwit.core.task import Task
from afterwit.learning import tasks
from afterwit.learning.examples import as_examples
from afterwit.learning.guard import Check, Guard
from afterwit.learning.loop import Learned, Loop
from afterwit.learning.plugins import Function
from afterwit.learning.report import Comparison, compare
from afterwit.learning.splits import SPLIT_FROM, Split, split
from afterwit.models import BudgetError, Usage
from afterwit.recall import Index
from afterwit.store import episodes, playbook
from afterwit.workflows.forecast import Workload, consult
from afterwit.workflows.runs import Run, Underway
from afterwit.workflows.training.data import Data, Rows, Wanted, load_rows
from afterwit.workflows.training.diary import Diary
from afterwit.workflows.training.journal import TrainingJournal

Learn = Literal["auto", "rules", "examples", "both"]
MOST_EPOCHS = 100


@dataclass(frozen=True, kw_only=True)
class Training:
    data: Data
    test: Data | None
    wanted: Wanted
    instructions: str | None
    metric: str | Function | None
    agent: Function | None
    epochs: int
    learn: Learn
    update_task: bool

    @property
    def own_metric(self) -> Function | None:
        return self.metric if callable(self.metric) else None


@dataclass(frozen=True, kw_only=True)
class TrainingReport:
    verdict: Literal["better", "worse", "unproven", "unchanged", "unfinished"] | str
    stopped: str | None
    """The limit that ended the run early. Training again with the same arguments goes on from there."""
    version: int
    task: Task
    rows: Mapping[str, int]
    test: Comparison | None
    held_out: Check | None
    edits: Mapping[str, int]
    rejected: Sequence[Rejection]
    failures: Sequence[str]
    curve: Sequence[float]
    epochs: int
    usage: Usage
    notes: Sequence[str]

    @property
    def finished(self) -> bool:
        return self.stopped is None

    def to_dict(self) -> dict[str, Any]:
        untested = {"rows": 0, "before": None, "after": None, "nearest_example": None}
        return asdict(self) | {
            "finished": self.finished,
            "metric": self.task.metric,
            "test": self.test.to_dict() if self.test else untested,
        }


async def train(run: Run, training: Training) -> TrainingReport:
    plan = _Plan(run, training)
    consult(run, plan.task, plan.rows.cases, plan.workload())
    attempt = None
    try:
        async with run.job("train", *plan.identity(), functions=(training.agent, training.own_metric)) as job:
            attempt = _Attempt(plan, job)
            await attempt.learn_and_test()
            attempt.diary.close(report := attempt.report(stopped=None))
    except BudgetError as error:
        if attempt is None:
            raise
        attempt.diary.close(report := attempt.report(stopped=str(error)))
    return report


class _Plan:
    """All that is decided before the first call. Making one changes nothing."""

    def __init__(self, run: Run, training: Training) -> None:
        if not 1 <= training.epochs <= MOST_EPOCHS:
            raise InputError(f"Epochs must be from 1 to {MOST_EPOCHS}, not {training.epochs}.")
        if training.learn not in ("auto", "rules", "examples", "both"):
            raise InputError(f"learn must be auto, rules, examples or both, not {training.learn!r}.")
        self.run, self.training = run, training
        known = run.task()
        own = training.own_metric is not None
        self.rows = load_rows(training.data, training.wanted, known, run.redact, own_metric=own)
        self.task = self._task(known)
        self.notes = list(self.rows.notes)
        self.test = None
        if training.test is not None:
            test = load_rows(
                training.test,
                Wanted(verbatim=training.wanted.verbatim),
                self.task,
                run.redact,
                own_metric=own,
            )
            self.test = test.cases
            self.notes += [*test.notes, *_test_notes(self.rows, test, self.task)]
        answered = self.rows.cases[0].expected is not None
        if training.learn == "examples" and not answered:
            raise InputError("Worked examples need a column of right answers. Name it with --expected.")
        self.examples = training.learn != "rules" and answered
        self.rules = training.learn != "examples" and not (training.learn == "auto" and self._too_small(answered))
        if not self.split(()).learn:
            raise InputError("Every training row is also a test row, so there is nothing to learn from.")

    def split(self, seen: Sequence[str]) -> Split:
        return split(self.rows.cases, self.test, set(seen))

    def identity(self) -> tuple[object, ...]:
        rows = [sorted(map(astuple, cases or ())) for cases in (self.rows.cases, self.test)]
        return rows, asdict(self.task), self.examples, self.rules

    def workload(self) -> Workload:
        parts = self.split(())
        studied = len(parts.learn) * self.training.epochs if self.rules else 0
        checks = 1 + (self.training.epochs if self.rules else 0.5)
        answers = studied + checks * len(parts.held_out) + 2 * len(parts.test)
        return Workload(0 if self.training.agent else answers, answers + 2 * len(parts.test), studied)

    def _too_small(self, answered: bool) -> bool:
        roles = ("reflector",) if self.training.agent else ("generator", "reflector")
        small = answered and any(self.run.model(role).small for role in roles)
        if small:
            self.notes.append("A model this small learns from examples only, so no rules were tried (--learn).")
        return small

    def _task(self, known: Task | None) -> Task:
        training, cases, columns = self.training, self.rows.cases, self.rows.columns
        kept = known if known and not training.update_task else None
        metric = "custom" if training.own_metric else training.metric
        given = training.instructions
        task = Task(
            instructions=self.run.redact(given.strip()) if given is not None else (known or Task()).instructions,
            inputs=columns.inputs if columns else (known or Task()).inputs,
            expected=columns.expected if columns else (known or Task()).expected,
            metric=str(metric or (kept.metric if kept else tasks.choose_metric(cases))),
        )
        if known and known.metric == task.metric:
            task = replace(task, labels=known.labels, fields=known.fields)
        task = tasks.with_answers(task, cases)
        if kept and (difference := tasks.difference(kept, task, cases)):
            raise InputError(
                f"The project '{self.run.workspace.scope.project}' was trained for another task: {difference}."
                " Give this one its own with --project NAME, or pass --update-task if it is the same job."
            )
        return task


class _Attempt:
    """One go at a training job. A resumed one retraces the last, and finds its calls already paid for."""

    def __init__(self, plan: _Plan, job: Underway) -> None:
        self.plan, run = plan, plan.run
        self.journal = TrainingJournal(run, job, plan.task)
        _, self.before = run.playbook(self.journal.start)
        with run.workspace.store.read() as tx:
            seen = [Case(text).id for text in episodes.learned_inputs(tx, before=job.created_at)]
            self.rejected = playbook.rejected(tx, before=job.created_at)
        self.parts = plan.split(seen + [self.before.lessons[row].key for row in self.before.examples])
        self.learned = Learned(self.before)
        self.comparison: Comparison | None = None
        self.diary = Diary(run, job.id, plan.task.metric, self.learned.curve)
        run.progress = self.diary.progress

    async def learn_and_test(self) -> None:
        plan, parts, learned, journal = self.plan, self.parts, self.learned, self.journal
        run, training = plan.run, plan.training
        scorer = run.scorer(plan.task, agent=training.agent, metric=training.own_metric)
        teacher = run.teacher(plan.task, list(parts.learn), self.rejected, "train", journal.job) if plan.rules else None
        journal.hold_out(parts.held_out)
        loop = Loop(scorer, teacher, Guard(scorer, parts.held_out), journal)
        await loop.run(learned, parts.learn, parts.training if plan.examples else (), training.epochs)
        if learned.failures and not (learned.changes or learned.rejected):
            for role in ("reflector", "curator"):
                journal.steps.forget(role)
            raise RunError(f"Nothing was learned, because the replies could not be used. {learned.failures[-1]}")
        if parts.test:
            known = Index(run.embedder)
            known = known.apply(as_examples(parts.training, known, "train"))
            self.comparison = await compare(scorer, self.before, learned.playbook, parts.test, known)
            if self.comparison.verdict == "better":
                with run.workspace.store.write() as tx:
                    playbook.mark_proven(tx, journal.versions)

    def report(self, stopped: str | None) -> TrainingReport:
        learned, parts, journal = self.learned, self.parts, self.journal
        verdict = self.comparison.verdict if self.comparison else "unproven"
        return TrainingReport(
            verdict="unfinished" if stopped else verdict if learned.changes else "unchanged",
            stopped=stopped,
            version=journal.versions[-1] if journal.versions else journal.start,
            task=self.plan.task,
            rows={"learn": len(parts.learn), "held_out": len(parts.held_out), "test": len(parts.test)},
            test=self.comparison,
            held_out=journal.check,
            edits=count_edits(learned.changes),
            rejected=learned.rejected,
            failures=learned.failures,
            curve=learned.curve,
            epochs=learned.epochs,
            usage=self.plan.run.meter.usage,
            notes=[*self.plan.notes, *self._notes()],
        )

    def _notes(self) -> list[str]:
        learned, parts = self.learned, self.parts
        facts = {
            f"With fewer than {SPLIT_FROM} rows none is held out, so lessons go live unproven.": not parts.held_out,
            "Earlier runs learned from all these rows, so none is fit to test on. Give --test.": (
                parts.held_out and not parts.test
            ),
            f"{learned.errors} training rows met an error and taught nothing.": learned.errors,
            f"{len(learned.failures)} replies could not be used: {''.join(learned.failures[-1:])}": learned.failures,
            f"{self.journal.stale} edits were left out: their lessons changed meanwhile.": self.journal.stale,
        }
        return [note for note, true in facts.items() if true]


def count_edits(changes: Sequence[Change]) -> dict[str, int]:
    kinds = Counter(change.kind if change.after[0].kind == "rule" else "examples" for change in changes)
    return {kind: kinds[kind] for kind in ("examples", "add", "update", "merge", "retire")}


def _test_notes(rows: Rows, test: Rows, task: Task) -> list[str]:
    notes = []
    if shared := len({case.id for case in rows.cases} & {case.id for case in test.cases}):
        notes.append(f"{shared:,} test rows also occur in training. They were scored, and not learned from.")
    if strange := tasks.unlisted(task, test.cases):
        notes.append(f"{len(strange):,} test rows have an answer that no training row has, such as '{strange[0]}'.")
    return notes
