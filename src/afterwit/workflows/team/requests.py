"""Leaving long work for a worker, and following it."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any

from afterwit.core.episodes import OUTCOME
from afterwit.core.errors import InputError
from afterwit.core.text import digest
from afterwit.optimization.config import Config
from afterwit.store import jobs, requests
from afterwit.store.jobs import Job, Status
from afterwit.store.requests import Report
from afterwit.workflows.memory.traces import REFLECT
from afterwit.workflows.prompts import registry
from afterwit.workflows.prompts.deploy import Deployment, How, check
from afterwit.workflows.workspace import Workspace

BOOTSTRAP = "bootstrap request"
OPTIMIZE = "optimize request"
KINDS = (REFLECT, BOOTSTRAP, OPTIMIZE)
MOST_WAITING = 20
POLL_SECONDS = 0.25


def submit(workspace: Workspace, kind: str, arguments: Mapping[str, Any]) -> Report:
    """`arguments` are JSON, and lose their secrets here. The same request, while unfinished, is the same job."""
    arguments = workspace.redactor().deep(dict(arguments))
    key = digest(kind, arguments)
    with workspace.store.write() as tx:
        job = next((job for job in jobs.with_key(tx, key) if job.status in ("pending", "running")), None)
        if job is None:
            if len(jobs.of_kind(tx, kind, "pending", limit=MOST_WAITING)) == MOST_WAITING:
                raise InputError(f"{MOST_WAITING} such jobs are waiting already. Send it again when one is done.")
            jobs.save(tx, job := Job(kind=kind, key=key))
            requests.note(tx, job.id, arguments=arguments)
        return requests.report(tx, job.id)


def submit_optimization(
    workspace: Workspace,
    slug: str,
    *,
    objective: str = "",
    metric: str | None = None,
    deploy: How = "canary",
    canary_metric: str = OUTCOME,
    search: Mapping[str, Any] | None = None,
) -> Report:
    """On the prompt's recorded traffic. `search` holds fields of the optimiser's `Config`."""
    search = {name: value for name, value in (search or {}).items() if value is not None}
    if unknown := search.keys() - Config.__dataclass_fields__.keys():
        raise InputError(f"A search has no option {min(unknown)}.")
    registry.version(workspace, slug, None)
    check(workspace, Deployment(deploy, canary_metric), Config(**search))
    asked = {"slug": slug, "objective": objective, "metric": metric, "deploy": deploy, "canary_metric": canary_metric}
    return submit(workspace, OPTIMIZE, asked | {"search": search})


def retry(workspace: Workspace, job: str) -> Report:
    """Have a job that was set aside wait again, as if it were new."""
    with workspace.store.write() as tx:
        report = requests.report(tx, job)
        if report.status != "failed" or report.kind not in KINDS:
            raise InputError(f"Only a worker's job that has failed can be tried again, and {job} is {report.status}.")
        if report.kind != REFLECT and not requests.arguments(tx, job):
            raise InputError("Its arguments have been erased. Send the request again.")
        requests.note(tx, job, status="pending", attempts=0, error=None)
        return requests.report(tx, job)


def look(workspace: Workspace, job: str) -> Report:
    with workspace.store.read() as tx:
        return requests.report(tx, job)


def listed(
    workspace: Workspace, status: Status | None = None, limit: int = 50, after: str | None = None
) -> list[Report]:
    """Reflections and requests, newest first, going on from the job `after`."""
    with workspace.store.read() as tx:
        return requests.page(tx, KINDS, status, limit, after)


async def follow(workspace: Workspace, job: str, seconds: float) -> AsyncIterator[Report]:
    """The job now and at each change, until it is finished or the time is up. Leaving does not stop it."""
    deadline, last = time.monotonic() + seconds, None
    while True:
        if (report := await asyncio.to_thread(look, workspace, job)) != last:
            yield (last := report)
        if report.finished or time.monotonic() >= deadline:
            return
        await asyncio.sleep(POLL_SECONDS)
