"""Finding, in a client's copy, what the server has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic_core import to_json
from sqlalchemy import literal

from afterwit.core import ids
from afterwit.core.attempts import Attempt
from afterwit.core.episodes import Episode
from afterwit.core.lessons import Change
from afterwit.core.task import Task
from afterwit.models import Usage
from afterwit.store import (
    Transaction,
    attempts,
    episodes,
    feedback,
    lessons,
    playbook,
    projects,
    schema,
    spending,
    trainings,
)
from afterwit.workflows.team.contributing import JOB_KINDS, Noted, Proposed, Results, Spent
from afterwit.workflows.team.replicating import Stamp

PART_BYTES = 4 * 2**20
"""Half of what a server takes in one request, by default."""
Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Base:
    """A copy as it was when work on it began."""

    stamp: Stamp
    task: Task | None
    time: str


def parts(items: Sequence[Item]) -> Iterator[list[Item]]:
    part: list[Item] = []
    used = 0
    for item in items:
        if (used := used + (length := len(to_json(item)))) > PART_BYTES and part:
            yield part
            part, used = [], length
        part.append(item)
    if part:
        yield part


def has_served(tx: Transaction) -> bool:
    return any(tx.rows(tx.select(table, literal(1)).limit(1)) for table in (schema.episodes, schema.spending))


def served(tx: Transaction, since: str = "") -> list[Episode]:
    query = tx.select(schema.episodes, schema.episodes.c.id).where(schema.episodes.c.created_at >= since)
    return episodes.get(tx, (row[0] for row in tx.rows(query)))


def spent(tx: Transaction) -> list[tuple[str, Spent]]:
    """Each run with its time, which tells two runs of the same cost apart."""
    return [(r.created_at, Spent(r.kind, r.model, Usage.from_dict(r.usage))) for r in spending.since(tx, "")]


def forget_served(tx: Transaction) -> None:
    """Once they are on their way, the episodes and their texts leave the copy."""
    tables, freed = schema.metadata.sorted_tables, set()
    for table in (schema.episodes, schema.spending, *(table for table in tables if "episode_id" in table.c)):
        if table is not schema.jobs:
            freed |= {key for column in schema.text_columns(table) for key in _column(tx, column) if key}
            tx.delete(table)
    for column in (column for table in tables for column in schema.text_columns(table)):
        freed -= {row[0] for row in tx.rows_among(tx.select(column.table, column), column, freed)}
    tx.delete_among(schema.texts, schema.texts.c.id, freed)


def versions(tx: Transaction, base: Base) -> Iterator[tuple[int, Proposed]]:
    """Oldest first. A version that is too large for one request comes in several."""
    for version in reversed(playbook.history(tx)):
        if version.number > base.stamp.newest_version:
            before = {lesson.id: (lesson,) for lesson in lessons.in_version(tx, version.parent)}
            written = [lesson for lesson in lessons.in_version(tx, version.number) if lesson.version == version.number]
            written.sort(key=lambda lesson: lesson.status != "retired")  # or its successor would count as its twin
            for some in parts([Change((lesson,), before.get(lesson.id, ())) for lesson in written]):
                yield version.number, Proposed(some, version.note, version.evidence, version.proven)


def results(tx: Transaction, base: Base) -> Iterator[Results]:
    """In the order in which the server needs them."""
    if (task := projects.task(tx)) and task != base.task:
        yield Results(task=task)
    credit = feedback.credit_since(tx, base.stamp.state.feedback_clock)
    legacy = [(key, each.legacy_helpful, each.legacy_harmful) for key, each in credit.items()]
    judged, answered = (_column(tx, table.c.episode_id) for table in (schema.feedback, schema.outputs))
    kinds = schema.jobs.c.kind.in_(JOB_KINDS)
    noted = tx.rows(tx.select(schema.jobs).where(kinds, schema.jobs.c.updated_at >= base.time))
    new_attempts = tx.select(schema.attempts, schema.attempts.c.slug, schema.attempts.c.run).distinct()
    runs = tx.rows(new_attempts.where(schema.attempts.c.created_at >= base.time))
    proofs = tx.rows(tx.select(schema.proofs).order_by(schema.proofs.c.attempt)) if runs else []
    old_rejections = playbook.rejected(tx, before=base.time)
    kept = (trainings.get(tx, run.id) for run in trainings.listed(tx, limit=100))
    found: dict[str, Sequence[Any]] = {
        "imported": [counts for counts in legacy if any(counts[1:])],
        "episodes": served(tx, base.time),
        "outputs": list(episodes.latest_outputs(tx, answered).values()),
        "feedback": [item for said in feedback.given(tx, judged).values() for item in _latest(said)],
        "rejections": [item for item in playbook.rejected(tx, before=ids.now()) if item not in old_rejections],
        "jobs": [Noted(job.kind, job.key, job.episode_id) for job in noted],
        "attempts": [(slug, run, _log(tx, slug, run)) for slug, run in runs],
        "proofs": [(row.slug, row.baseline, row.key) for row in proofs],
        "trainings": [(run.id, run.figures, run.words) for run in kept if run.status == "done"],
    }
    for name, items in found.items():
        for some in parts(items):
            fields: dict[str, Any] = {name: some}
            yield Results(**fields)


def _log(tx: Transaction, slug: str, run: str) -> list[Attempt]:
    table = schema.attempts
    runs = tx.rows(
        tx.select(table, table.c.run).where(table.c.slug == slug).order_by(table.c.created_at, table.c.number)
    )
    return [attempt for attempt, row in zip(attempts.of_prompt(tx, slug), runs, strict=True) if row.run == run]


def _latest(said: Sequence[Any]) -> list[Any]:
    return list({item.key: item for item in said}.values())


def _column(tx: Transaction, column: Any) -> list[Any]:
    return [row[0] for row in tx.rows(tx.select(column.table, column).distinct().order_by(column))]
