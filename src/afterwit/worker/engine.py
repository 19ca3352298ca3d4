"""DBOS, confined here: the queues that hand each turn to one worker, and move it when that worker dies.

It holds nothing that cannot be lost. Work is found again from our own tables, so a backup leaves its tables out.
It is given no Conductor key and no OTLP address, so it contacts only the database; it has no admin server.
"""

import logging
import os
from collections.abc import Callable, Collection
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import Any

from filelock import FileLock

from afterwit.core import ids
from afterwit.core.errors import InputError, MissingExtraError
from afterwit.core.scope import Scope
from afterwit.store import Database
from afterwit.store.database import new_engine

try:
    from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID, WorkflowStatus
    from dbos import error as errors
except ImportError as error:
    raise MissingExtraError("A worker", "server") from error

PLACES = {"quick": 4, "slow": 2}
"""How many turns one worker takes at once."""
POOL_SIZE = 4
POLL_SECONDS = 0.25
KEEP = timedelta(minutes=10)
ENDED = ("SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED")
VERSION = "1"
"""Of the workflow's shape. DBOS would hash its source, and so strand the queued turns at every upgrade."""


class Engine:
    """DBOS is one to a process, and so is this."""

    def __init__(self, database: Database, worker: str, take: Callable[[Scope, str], None]) -> None:
        if os.environ.get("DBOS__CLOUD") == "true":
            raise InputError("DBOS__CLOUD is set, which would have the workers report to DBOS Cloud. Unset it.")
        self._worker = worker
        self._running: list[str] = []
        self._strays: set[str] = set()
        url, sqlite = database.url, database.url.get_backend_name() == "sqlite"
        url = url.set(database=f"{url.database}.queue") if sqlite else url
        self._connections = new_engine(url, POOL_SIZE)
        log = logging.getLogger("dbos")
        log.handlers = log.handlers or [logging.NullHandler()]  # or it prints in a format of its own
        DBOS(
            config={
                "name": "afterwit",
                "system_database_url": "sqlite:///unused" if sqlite else "postgresql://unused@unused/unused",
                "system_database_engine": self._connections,
                "dbos_system_schema": "afterwit_queue",
                "application_version": VERSION,
                "executor_id": worker,
                "serializer": DBOSPortableJSONSerializer(),
                "enable_otlp": False,
                "use_listen_notify": False,
                "log_level": "ERROR",
            }
        )

        @DBOS.step(name="take")
        def step(org: str, project: str, duty: str) -> None:
            take(Scope(org, project), duty)

        @DBOS.workflow(name="turn")
        def turn(org: str, project: str, duty: str) -> None:
            self._running.append(name := str(DBOS.workflow_id))
            try:
                step(org, project, duty)
            finally:
                self._running.remove(name)

        self._turn = turn
        try:
            with FileLock(f"{url.database}.lock") if sqlite else nullcontext():
                DBOS.launch()
            self._queues = {
                name: DBOS.register_queue(name, worker_concurrency=places, polling_interval_sec=POLL_SECONDS)
                for name, places in PLACES.items()
            }
        except BaseException:
            self.close()
            raise

    def enqueue(self, scope: Scope, duty: str, *, slow: bool) -> None:
        """At the back. Of two workers that ask at once, one succeeds."""
        name = f"{scope.project_id}/{duty}"
        with (
            suppress(errors.DBOSQueueDeduplicatedError),
            SetWorkflowID(f"{name}/{ids.uuid()}"),
            SetEnqueueOptions(deduplication_id=name),
        ):
            self._queues["slow" if slow else "quick"].enqueue(self._turn, scope.org, scope.project, duty)

    def unfinished(self) -> set[tuple[str, ...]]:
        """Each one's project id and duty, from its own id: resuming a workflow clears its deduplication id."""
        return {tuple(each.workflow_id.split("/")[:2]) for each in _listed("ENQUEUED", "PENDING")}

    def take_from_dead(self, living: Callable[[], Collection[str]]) -> list[str]:
        """Queue again the turns of all other workers. Returns the workers' ids."""
        running = _listed("PENDING")
        alive = living() if running else ()  # afterwards, or a worker that has just started would seem dead
        orphans = [each for each in running if each.executor_id not in alive]
        _requeue(orphans)
        return sorted({str(each.executor_id) for each in orphans})

    def requeue_strays(self) -> None:
        """Ours on paper at two looks running, and not under way: the database failed as DBOS handed them over."""
        ours = (each for each in _listed("PENDING") if each.executor_id == self._worker)
        strays = [each for each in ours if each.workflow_id not in self._running]
        _requeue([each for each in strays if each.workflow_id in self._strays])
        self._strays = {each.workflow_id for each in strays} - self._strays

    def forget_finished(self) -> None:
        """Not at once, since a worker that was only slow still asks how its workflow ended."""
        before = ids.ago(KEEP)
        if finished := _listed(*ENDED, limit=5_000, end_time=before):
            DBOS.delete_workflows([each.workflow_id for each in finished])

    def close(self) -> None:
        DBOS.destroy(destroy_registry=True)
        self._connections.dispose()


def _requeue(workflows: Collection[WorkflowStatus]) -> None:
    for each in workflows:
        with suppress(errors.DBOSNonExistentWorkflowError):
            DBOS.resume_workflow(each.workflow_id, queue_name=each.queue_name if each.queue_name in PLACES else None)


def _listed(*status: str, **filters: Any) -> list[WorkflowStatus]:
    return DBOS.list_workflows(status=list(status), **filters, load_input=False, load_output=False)
