"""Which workers are alive, which projects have work for them, and who holds each project's turn at a duty."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Table, exists, func, select, true

from afterwit.core import ids
from afterwit.core.scope import Scope
from afterwit.store import tallies
from afterwit.store.schema import experiments, jobs, orgs, projects
from afterwit.store.schema.charting import tallied
from afterwit.store.schema.operations import deliveries, turns, workers
from afterwit.store.scope import Condition, Transaction

Waiting = Callable[[float], Condition]
"""Given the time: whether the project has rows that call for a duty. Each is one probe of an index."""


@dataclass(frozen=True, slots=True)
class Turn:
    duty: str
    holder: str | None = None
    """New at every start, so a write can tell whether its turn has been taken over."""
    due_at: float = 0.0
    failures: int = 0
    """In a row."""
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Backlog:
    count: int
    oldest: str


def get(tx: Transaction, duty: str) -> Turn:
    query = tx.select(turns, *(turns.c[name] for name in Turn.__dataclass_fields__)).where(turns.c.duty == duty)
    return next((Turn(*row) for row in tx.rows(query)), Turn(duty))


def save(tx: Transaction, turn: Turn) -> None:
    tx.insert(turns, [asdict(turn)], replacing=("holder", "due_at", "failures", "problem"))


def always(_now: float) -> Condition:
    return true()


def pending_jobs(kind: str) -> Waiting:
    return lambda _now: _has(jobs, jobs.c.kind == kind, jobs.c.status == "pending")


def open_experiments(_now: float) -> Condition:
    return _has(experiments, experiments.c.ended_at.is_(None))


def running_experiments(_now: float) -> Condition:
    """Not asked of the plan: a pushed one is a tenant's JSON, and a failed cast would stop every project's work."""
    return _has(experiments, experiments.c.ended_at.is_(None), experiments.c.status == "running")


def untallied(_now: float) -> Condition:
    near = tallied.c.feedback_clock > projects.c.feedback_clock - tallies.BATCH
    return (projects.c.feedback_clock >= tallies.BATCH) & ~_has(tallied, near)


def due_deliveries(now: float) -> Condition:
    return _has(deliveries, deliveries.c.due_at <= now)


def due(connection: Connection, duty: str, waiting: Waiting, now: float) -> list[str]:
    """The ids of the projects that are rested and have work, or whose last turn has not ended."""
    own = turns.c.duty == duty
    ready = select(projects.c.id).where(waiting(now), ~_has(turns, own, turns.c.due_at > now))
    return list(connection.scalars(ready.union(select(turns.c.project_id).where(own, turns.c.holder.is_not(None)))))


def roster(connection: Connection) -> list[tuple[Scope, dict[str, Any]]]:
    """Every project, with the settings that it keeps."""
    query = select(orgs.c.name, projects.c.name, projects.c.settings).join_from(projects, orgs)
    return [(Scope(org, project), kept) for org, project, kept in connection.execute(query)]


def troubled(connection: Connection) -> list[tuple[Scope, Turn]]:
    """The duties whose last turn failed."""
    columns = (turns.c[name] for name in Turn.__dataclass_fields__)
    query = select(orgs.c.name, projects.c.name, *columns).select_from(turns.join(projects).join(orgs))
    return [(Scope(*row[:2]), Turn(*row[2:])) for row in connection.execute(query.where(turns.c.failures > 0))]


def backlog(connection: Connection, kinds: Sequence[str], statuses: Sequence[str]) -> dict[tuple[str, str], Backlog]:
    """Of all projects, by kind and status. Naming the projects lets the index pass over the jobs that are done."""
    wanted = (jobs.c.project_id.in_(select(projects.c.id)), jobs.c.kind.in_(kinds), jobs.c.status.in_(statuses))
    query = select(jobs.c.kind, jobs.c.status, func.count(), func.min(jobs.c.created_at)).where(*wanted)
    rows = connection.execute(query.group_by(jobs.c.kind, jobs.c.status))
    return {(kind, status): Backlog(count, oldest) for kind, status, count, oldest in rows}


def beat(connection: Connection, worker: str) -> dict[str, int]:
    """Returns every worker's count of beats."""
    own = workers.update().where(workers.c.id == worker)
    if not connection.execute(own.values(beats=workers.c.beats + 1, seen_at=ids.now())).rowcount:
        # A worker that was struck off must not come back with the count that it died with.
        connection.execute(workers.insert(), {"id": worker, "beats": secrets.randbits(48), "seen_at": ids.now()})
    return {row.id: row.beats for row in connection.execute(select(workers))}


def last_seen(connection: Connection) -> dict[str, str]:
    return {row.id: row.seen_at for row in connection.execute(select(workers).order_by(workers.c.id))}


def strike_off(connection: Connection, worker: str) -> None:
    connection.execute(workers.delete().where(workers.c.id == worker))


def _has(table: Table, *conditions: Condition) -> Condition:
    return exists().where(table.c.project_id == projects.c.id, *conditions)
