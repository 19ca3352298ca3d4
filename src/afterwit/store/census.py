"""Counting what a project holds, without reading its texts."""

from typing import NamedTuple

from sqlalchemy import func

from afterwit.store.schema import episodes, heads, jobs, revisions
from afterwit.store.scope import Transaction


class Outline(NamedTuple):
    id: str
    section: str
    domain: str | None
    status: str
    pinned: bool
    example: bool


class JobGroup(NamedTuple):
    """Jobs that stand in the same place for the same reason."""

    kind: str
    status: str
    error: str | None
    size: int
    updated_at: str


def outlines(tx: Transaction) -> list[Outline]:
    """The live version's lessons, oldest first, retired and pending ones included."""
    named = (revisions.c[name] for name in ("position", "lesson_id", "section", "domain", "status", "pinned"))
    same = (revisions.c.lesson_id == heads.c.lesson_id, revisions.c.version == heads.c.version)
    query = tx.select(heads, *named, revisions.c.answer_id.is_not(None)).join(revisions, tx.on(revisions, *same))
    return [Outline(*row[1:]) for row in sorted(tx.rows(query), key=lambda row: row[0])]


def episodes_by_source(tx: Transaction) -> dict[str, int]:
    query = tx.select(episodes, episodes.c.source, func.count()).group_by(episodes.c.source)
    return {row[0]: row[1] for row in tx.rows(query)}


def unfinished_jobs(tx: Transaction) -> list[JobGroup]:
    """The latest first."""
    alike, latest = (jobs.c.kind, jobs.c.status, jobs.c.error), func.max(jobs.c.updated_at)
    query = tx.select(jobs, *alike, func.count(), latest).where(jobs.c.status != "done")
    return [JobGroup(*row) for row in tx.rows(query.group_by(*alike).order_by(latest.desc()))]
