"""Long work as a job whose finished steps are kept, so that running it again repeats nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

from sqlalchemy import func

from afterwit.core import ids
from afterwit.store.schema import job_steps, jobs
from afterwit.store.scope import IN_LIMIT, Query, Store, Transaction

Status = Literal["pending", "running", "stopped", "failed", "done"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    kind: str
    key: str
    """Equal for two requests to do the same work."""
    id: str = field(default_factory=ids.uuid)
    status: Status = "pending"
    attempts: int = 0
    episode_id: str | None = None
    """The episode that the job is about, if it is about one."""
    error: str | None = None
    created_at: str = field(default_factory=ids.now)
    updated_at: str = field(default_factory=ids.now)


def with_key(tx: Transaction, key: str) -> list[Job]:
    return _read(tx, _query(tx).where(jobs.c.key == key))


def of_episode(tx: Transaction, episode: str) -> list[Job]:
    """Oldest first."""
    return _read(tx, _query(tx).where(jobs.c.episode_id == episode).order_by(jobs.c.created_at))


def unfinished(tx: Transaction, key: str) -> Job | None:
    return next((job for job in with_key(tx, key) if job.status != "done"), None)


def of_kind(tx: Transaction, kind: str, status: Status, *, limit: int | None = None) -> list[Job]:
    """Oldest first."""
    query = _query(tx).where(jobs.c.kind == kind, jobs.c.status == status)
    return _read(tx, query.order_by(jobs.c.created_at).limit(limit))


def least_tried(tx: Transaction, kind: str, limit: int | None) -> list[Job]:
    """Of those that wait."""
    query = _query(tx).where(jobs.c.kind == kind, jobs.c.status == "pending")
    return _read(tx, query.order_by(jobs.c.attempts, jobs.c.updated_at, jobs.c.created_at).limit(limit))


def as_now(tx: Transaction, known: Sequence[Job]) -> list[Job]:
    """In the same order, without those that have been erased."""
    now = {row.id: Job(**row._asdict()) for row in tx.rows_among(_query(tx), jobs.c.id, (job.id for job in known))}
    return [now[job.id] for job in known if job.id in now]


def counts(tx: Transaction) -> Counter[tuple[str, str]]:
    """How many jobs there are of each kind and status."""
    query = tx.select(jobs, jobs.c.kind, jobs.c.status, func.count()).group_by(jobs.c.kind, jobs.c.status)
    return Counter({(row[0], row[1]): row[2] for row in tx.rows(query)})


def move(tx: Transaction, moved: Iterable[Job], status: Status, error: str | None = None) -> None:
    """Unlike `save`, this does not bring back a job that has been erased."""
    started = jobs.c.attempts + int(status == "running")
    keys = [job.id for job in moved]
    for start in range(0, len(keys), IN_LIMIT):
        among = jobs.c.id.in_(keys[start : start + IN_LIMIT])
        tx.update(jobs, among, status=status, error=error, attempts=started, updated_at=ids.now())


def start_afresh(tx: Transaction, kind: str) -> None:
    """Those that failed or were stopped wait again, as if they were new."""
    idle = (jobs.c.kind == kind, jobs.c.status.in_(("failed", "stopped")))
    tx.update(jobs, *idle, status="pending", attempts=0, error=None, updated_at=ids.now())


def held(tx: Transaction, claimed: Sequence[Job]) -> list[Job]:
    """Those that nobody has finished, erased or taken over since they were moved from pending to running."""
    running = {job.id: job.attempts for job in as_now(tx, claimed) if job.status == "running"}
    return [job for job in claimed if running.get(job.id) == job.attempts + 1]


def put_back(tx: Transaction, claimed: Sequence[Job], error: str | None) -> None:
    """To wait again, as if never tried: what stopped them was no fault of theirs."""
    for job in held(tx, claimed):
        tx.update(jobs, jobs.c.id == job.id, status="pending", error=error, attempts=job.attempts)


def save(tx: Transaction, job: Job) -> None:
    """A job that is done gives up its steps: they hold copies of users' text, and have no more use."""
    tx.insert(jobs, [asdict(job) | {"updated_at": ids.now()}], replacing=("status", "attempts", "error", "updated_at"))
    if job.status == "done":
        tx.delete(job_steps, job_steps.c.job_id == job.id)


def _query(tx: Transaction) -> Query:
    return tx.select(jobs, *(jobs.c[name] for name in Job.__dataclass_fields__))


def _read(tx: Transaction, query: Query) -> list[Job]:
    return [Job(**row._asdict()) for row in tx.rows(query)]


class Steps:
    """One job's finished steps, by key."""

    def __init__(self, store: Store, job: Job) -> None:
        self._store = store
        self._job = job.id
        with store.read() as tx:
            query = tx.select(job_steps, job_steps.c.key, job_steps.c.value)
            self._done = {row[0]: row[1] for row in tx.rows(query.where(job_steps.c.job_id == job.id))}

    def get(self, key: str) -> str | None:
        return self._done.get(key)

    def put(self, key: str, value: str) -> None:
        with self._store.write(synced=False) as tx:
            self.put_within(tx, key, value)

    def forget(self, prefix: str) -> None:
        """Have the steps whose keys start so be done afresh next time."""
        with self._store.write() as tx:
            tx.delete(job_steps, job_steps.c.job_id == self._job, job_steps.c.key.startswith(prefix))
        self._done = {key: value for key, value in self._done.items() if not key.startswith(prefix)}

    def put_within(self, tx: Transaction, key: str, value: str) -> None:
        """For a step whose effect is in `tx`: both are kept, or neither."""
        tx.insert(job_steps, [{"job_id": self._job, "key": key, "value": value}])
        self._done[key] = value
