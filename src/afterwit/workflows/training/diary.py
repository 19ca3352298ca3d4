"""What is kept of a training run, so that it can be watched while it runs and read afterwards."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from afterwit.core import ids
from afterwit.core.errors import InputError
from afterwit.core.lessons import Rejection
from afterwit.learning.report import VERDICTS, Changed
from afterwit.models import Usage
from afterwit.stats import Estimate
from afterwit.store import trainings
from afterwit.workflows.runs import WRITE_SECONDS, Run
from afterwit.workflows.workspace import Workspace

if TYPE_CHECKING:
    from afterwit.workflows.training.train import TrainingReport

SILENT_AFTER = timedelta(minutes=15)
REFUSALS_KEPT = 50


@dataclass(frozen=True, slots=True)
class Tested:
    before: Estimate
    after: Estimate
    gain: Estimate
    fixed: int
    broken: int
    nearest_example: float | None
    commonest_answer: float | None
    from_examples: int
    model_alone: float
    errors: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Figures:
    metric: str
    usage: Usage
    curve: Sequence[float] = ()
    stage: tuple[str, int, int] = ("Starting", 0, 1)
    """While it runs: what it is doing, and how many rows of how many are done."""
    verdict: str | None = None
    version: int | None = None
    rows: Mapping[str, int] = field(default_factory=dict)
    edits: Mapping[str, int] = field(default_factory=dict)
    test: Tested | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Words:
    instructions: str = ""
    changed: Sequence[Changed] = ()
    rejected: Sequence[Rejection] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    status: str
    """Its job's, or `silent` for one that is said to run and has not been heard from: it may have been killed."""
    error: str | None
    created_at: str
    figures: Figures
    words: Words


_FIGURES, _WORDS = TypeAdapter(Figures), TypeAdapter(Words)


class Diary:
    """`curve` is the run's own list, which grows."""

    def __init__(self, run: Run, job: str, metric: str, curve: Sequence[float]) -> None:
        self._run, self._job, self._metric, self._curve = run, job, metric, curve
        self._watcher = run.progress
        self._write(Figures(metric=metric, usage=run.meter.usage))

    def progress(self, stage: str, done: int, total: int) -> None:
        self._watcher(stage, done, total)
        if time.monotonic() - self._written >= WRITE_SECONDS:
            usage = self._run.meter.usage
            self._write(Figures(metric=self._metric, usage=usage, curve=self._curve, stage=(stage, done, total)))

    def close(self, report: "TrainingReport") -> None:
        self._write(figures_of(report), words_of(report) if report.finished else None)

    def _write(self, figures: Figures, words: Words | None = None) -> None:
        said = self._run.redact.deep(_WORDS.dump_python(words, mode="json")) if words else {}
        with self._run.workspace.store.write(synced=False) as tx:
            trainings.save(tx, self._job, asdict(figures), said)
        self._written = time.monotonic()


def figures_of(report: "TrainingReport") -> Figures:
    tested = None
    if test := report.test:
        names = ("nearest_example", "commonest_answer", "from_examples", "model_alone", "errors")
        beside = {name: getattr(test.after, name) for name in names}
        tested = Tested(test.before, test.after.score, test.gain, test.fixed, test.broken, **beside)
    same = {name: getattr(report, name) for name in ("usage", "curve", "verdict", "version", "rows", "edits")}
    return Figures(metric=report.task.metric, test=tested, **same)


def words_of(report: "TrainingReport") -> Words:
    return Words(
        instructions=report.task.instructions,
        changed=list(report.test.changed) if report.test else [],
        rejected=list(report.rejected[-REFUSALS_KEPT:]),
        notes=[*filter(None, [report.stopped]), *report.notes],
    )


def checked(figures: Mapping[str, Any], words: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A run from another machine. One that could not be read back would spoil every page that lists it."""
    try:
        read = _FIGURES.validate_python(figures)
        if read.verdict not in VERDICTS:
            raise ValueError
        return asdict(read), _WORDS.dump_python(_WORDS.validate_python(words), mode="json")
    except ValueError:
        raise InputError("That is not the record of a finished training run.") from None


def entries(workspace: Workspace, limit: int, offset: int = 0) -> list[Entry]:
    """Newest first, without their words."""
    with workspace.store.read() as tx:
        return [_entry(kept) for kept in trainings.listed(tx, limit, offset)]


def unrecorded(workspace: Workspace) -> int:
    with workspace.store.read() as tx:
        return trainings.unrecorded(tx)


def entry(workspace: Workspace, job: str) -> Entry:
    with workspace.store.read() as tx:
        return _entry(trainings.get(tx, job))


def _entry(kept: trainings.Kept) -> Entry:
    silent = kept.status == "running" and kept.updated_at < ids.ago(SILENT_AFTER)
    figures, words = _FIGURES.validate_python(kept.figures), _WORDS.validate_python(kept.words)
    return Entry(kept.id, "silent" if silent else kept.status, kept.error, kept.created_at, figures, words)
