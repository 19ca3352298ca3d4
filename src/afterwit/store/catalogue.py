"""What has changed in a playbook since some point, in as few columns as listing and comparing need."""

from collections.abc import Iterable, Sequence

from sqlalchemy import func, tuple_

from afterwit.core.lessons import Lesson, Version
from afterwit.store import lessons, projects
from afterwit.store.schema import jobs, revisions, versions
from afterwit.store.scope import Record, Transaction


def parents_after(tx: Transaction, number: int) -> dict[int, int]:
    query = tx.select(versions, versions.c.number, versions.c.parent).where(versions.c.number > number)
    return {row[0]: row[1] for row in tx.rows(query)}


def revisions_after(tx: Transaction, number: int) -> Sequence[Record]:
    """The version, lesson_id, position and episodes of each."""
    columns = (revisions.c[name] for name in ("version", "lesson_id", "position", "episodes"))
    return tx.rows(tx.select(revisions, *columns).where(revisions.c.version > number))


def revised(tx: Transaction, wanted: Iterable[tuple[str, int]]) -> dict[tuple[str, int], Lesson]:
    """Revisions, by their lesson and version."""
    pairs = set(wanted)
    query = tx.select(revisions).where(tuple_(revisions.c.lesson_id, revisions.c.version).in_(pairs))
    rows = tx.rows_among(query, revisions.c.lesson_id, (key for key, _ in pairs))
    return {(lesson.id, lesson.version): lesson for lesson in lessons.read(tx, rows)}


def versions_before(tx: Transaction, before: int | None, limit: int) -> list[Version]:
    """Newest first. Their revisions are left for the caller to count."""
    live, query = projects.state(tx).live_version, tx.select(versions).order_by(versions.c.number.desc()).limit(limit)
    return [
        Version(row.number, row.parent, row.note, row.proven, row.evidence, 0, row.created_at, row.number == live)
        for row in tx.rows(query if before is None else query.where(versions.c.number < before))
    ]


def jobs_up_to(tx: Transaction, kind: str, status: str, most: int) -> int:
    """A count that stops at `most`."""
    some = tx.select(jobs, jobs.c.created_at).where(jobs.c.kind == kind, jobs.c.status == status).limit(most)
    return int(tx.scalar(func.count().select().select_from(some.subquery())))


def is_proven(tx: Transaction, number: int) -> bool:
    return bool(tx.scalar(tx.select(versions, versions.c.proven).where(versions.c.number == number)))
