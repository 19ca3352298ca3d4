"""Jobs that a caller leaves for a worker: their arguments, progress and result."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import tuple_

from afterwit.core import ids
from afterwit.core.errors import NotFoundError
from afterwit.store.jobs import Status
from afterwit.store.schema import jobs
from afterwit.store.scope import Query, Transaction


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """How a job of any kind stands."""

    id: str
    kind: str
    status: Status
    attempts: int
    episode_id: str | None
    progress: Mapping[str, Any] | None
    """The `stage`, and how much of its `total` is `done`."""
    result: Mapping[str, Any] | None
    error: str | None
    created_at: str
    updated_at: str

    @property
    def finished(self) -> bool:
        return self.status in ("done", "failed")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def report(tx: Transaction, job: str) -> Report:
    for row in tx.rows(_query(tx).where(jobs.c.id == job)):
        return Report(**row._asdict())
    raise NotFoundError(f"This project has no job '{job}'.")


def page(tx: Transaction, kinds: tuple[str, ...], status: Status | None, limit: int, after: str | None) -> list[Report]:
    """Newest first, going on from the job `after`."""
    query = _query(tx).where(jobs.c.kind.in_(kinds), *([jobs.c.status == status] if status else []))
    if after:
        query = query.where(tuple_(jobs.c.created_at, jobs.c.id) < (report(tx, after).created_at, after))
    ordered = query.order_by(jobs.c.created_at.desc(), jobs.c.id.desc())
    return [Report(**row._asdict()) for row in tx.rows(ordered.limit(limit))]


def running(tx: Transaction, kinds: Collection[str], since: str) -> list[Report]:
    """Those heard from after `since`. A request that a worker has taken up shows as the job that it started."""
    query = _query(tx).where(jobs.c.kind.in_(kinds), jobs.c.status == "running", jobs.c.updated_at > since)
    found = [Report(**row._asdict()) for row in tx.rows(query.where(jobs.c.arguments.is_(None)))]
    return sorted(found, key=lambda job: job.created_at)


def arguments(tx: Transaction, job: str) -> dict[str, Any]:
    return dict(tx.scalar(tx.select(jobs, jobs.c.arguments).where(jobs.c.id == job)) or {})


def note(tx: Transaction, job: str, **values: Any) -> None:
    tx.update(jobs, jobs.c.id == job, updated_at=ids.now(), **values)


def _query(tx: Transaction) -> Query:
    return tx.select(jobs, *(jobs.c[name] for name in Report.__dataclass_fields__))
