"""Experiments, the users assigned in them, and the metrics that a project has declared."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from afterwit.core import ids
from afterwit.core.errors import NotFoundError
from afterwit.store import schema
from afterwit.store.schema import assignments, experiments, exposures, feedback, metrics
from afterwit.store.scope import Query, Record, Transaction

PLAYBOOK = ""
"""In the place of a prompt's slug."""
Status = Literal["running", "paused", "awaiting_approval", "promoted", "rolled_back", "concluded"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Stored:
    id: str = field(default_factory=lambda: f"exp-{ids.uuid()[-12:]}")
    slug: str
    baseline: int
    candidate: int
    status: Status = "running"
    verdict: str | None = None
    reason: str = ""
    plan: Mapping[str, Any]
    outlook: Mapping[str, Any]
    evidence: Mapping[str, Any] = field(default_factory=dict)
    feedback_clock: int
    """The number of the last feedback that `evidence` has taken in."""
    created_at: str
    ended_at: str | None = None


@dataclass(frozen=True, slots=True)
class Assignment:
    unit: str
    episode_id: str
    """The user's first episode in the experiment."""
    record: Mapping[str, Any]
    closed: bool
    created_at: str


def listed(tx: Transaction) -> list[Stored]:
    """Newest first."""
    return _read(tx, _query(tx).order_by(experiments.c.created_at.desc()))


def get(tx: Transaction, experiment: str) -> Stored:
    """By its id, or else the latest on the prompt of that name."""
    for found in _read(tx, _query(tx).where(experiments.c.id == experiment)):
        return found
    on_prompt = _query(tx).where(experiments.c.slug == experiment, experiments.c.slug != PLAYBOOK)
    for found in _read(tx, on_prompt.order_by(experiments.c.created_at.desc()).limit(1)):
        return found
    raise NotFoundError(f"This project has no experiment '{experiment}'. `afterwit experiment list` lists them.")


def open_on(tx: Transaction, slug: str) -> Stored | None:
    return next(iter(_read(tx, _query(tx).where(experiments.c.slug == slug, experiments.c.ended_at.is_(None)))), None)


def save(tx: Transaction, stored: Stored) -> None:
    changing = ("baseline", "candidate", "status", "verdict", "reason", "evidence", "feedback_clock", "ended_at")
    tx.insert(experiments, [{name: getattr(stored, name) for name in Stored.__dataclass_fields__}], replacing=changing)
    if stored.slug == PLAYBOOK:
        tx.update(schema.projects, experiment=None if stored.ended_at else stored.id)


def assignment(tx: Transaction, experiment: str, unit: str) -> Assignment | None:
    rows = tx.rows(_assignments(tx, experiment).where(assignments.c.unit == unit))
    return Assignment(*rows[0]) if rows else None


def unclosed(tx: Transaction, experiment: str, until: str, limit: int | None = None) -> list[Assignment]:
    """Those made up to that time, in order."""
    query = _assignments(tx, experiment).where(assignments.c.closed == False, assignments.c.created_at <= until)  # noqa: E712
    return [Assignment(*row) for row in tx.rows(query.order_by(assignments.c.created_at).limit(limit))]


def save_assignments(tx: Transaction, experiment: str, changed: Iterable[Assignment]) -> None:
    rows = ({name: getattr(item, name) for name in Assignment.__dataclass_fields__} for item in changed)
    tx.insert(assignments, (row | {"experiment_id": experiment} for row in rows), replacing=("record", "closed"))


def feedback_since(tx: Transaction, experiment: str, clock: int) -> Sequence[Record]:
    """The episode_id, key, score, created_at and unit of newer feedback on the experiment's episodes, in order."""
    columns = (feedback.c.episode_id, feedback.c.key, feedback.c.score, feedback.c.created_at)
    # A subquery, since a planner may turn a join round and walk all the experiment's episodes.
    unit = tx.select(exposures, exposures.c.unit).where(
        exposures.c.episode_id == feedback.c.episode_id, exposures.c.experiment_id == experiment
    )
    query = tx.select(feedback, *columns, unit.scalar_subquery().label("unit")).where(feedback.c.number > clock)
    return [row for row in tx.rows(query.order_by(feedback.c.number)) if row.unit]


def declared_metrics(tx: Transaction) -> dict[str, dict[str, Any]]:
    query = tx.select(metrics, metrics.c.name, metrics.c.low, metrics.c.high, metrics.c.direction)
    return {row.name: row._asdict() for row in tx.rows(query)}


def declare_metric(tx: Transaction, fields: Mapping[str, Any]) -> None:
    tx.insert(metrics, [fields])


def _query(tx: Transaction) -> Query:
    return tx.select(experiments, *(experiments.c[name] for name in Stored.__dataclass_fields__))


def _read(tx: Transaction, query: Query) -> list[Stored]:
    return [Stored(**row._asdict()) for row in tx.rows(query)]


def _assignments(tx: Transaction, experiment: str) -> Query:
    columns = (assignments.c[name] for name in Assignment.__dataclass_fields__)
    return tx.select(assignments, *columns).where(assignments.c.experiment_id == experiment)
