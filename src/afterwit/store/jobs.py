"""Long work as a job whose finished steps are kept, so that running it again repeats nothing."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from afterwit.core import ids
from afterwit.store.schema import job_steps, jobs
from afterwit.store.scope import Store, Transaction

Status = Literal["pending", "running", "stopped", "failed", "done"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    kind: str
    key: str
    """Equal for two requests to do the same work."""
    id: str = field(default_factory=ids.uuid)
    status: Status = "pending"
    attempts: int = 0
    input: Mapping[str, Any] = field(default_factory=dict)
    result: Mapping[str, Any] | None = None
    error: str | None = None
    usage: Mapping[str, Any] = field(default_factory=dict)
    """What all its attempts have spent."""
    created_at: str = field(default_factory=ids.now)
    updated_at: str = field(default_factory=ids.now)


def unfinished(tx: Transaction, key: str) -> Job | None:
    return next(iter(find(tx, jobs.c.key == key, jobs.c.status != "done")), None)


def find(tx: Transaction, *conditions: Any) -> list[Job]:
    query = tx.select(jobs, *(jobs.c[name] for name in Job.__dataclass_fields__)).where(*conditions)
    return sorted((Job(**row._asdict()) for row in tx.rows(query)), key=lambda job: job.created_at)


def save(tx: Transaction, job: Job) -> None:
    """A job that is done gives up its steps: they hold copies of users' text, and have no more use."""
    changing = ("status", "attempts", "result", "error", "usage", "updated_at")
    tx.insert(jobs, [asdict(job) | {"updated_at": ids.now()}], replacing=changing)
    if job.status == "done":
        tx.delete(job_steps, job_steps.c.job_id == job.id)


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
        with self._store.write() as tx:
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
